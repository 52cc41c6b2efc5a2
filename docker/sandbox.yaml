# Lets the code sandbox make its namespaces, by lifting three of Docker's own guards. See docs/docker.md.
services:
  banyan:
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
