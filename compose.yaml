# `docker compose up` starts Banyan and PostgreSQL, and prints the first-run link.
# Choices go in .env: see .env.example and docs/docker.md.
name: banyan

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  banyan:
    <<: *service
    build:
      context: .
      # Those with no value come from .env, if they are there.
      args: [NODE_IMAGE, PYTHON_IMAGE, UV_DEFAULT_INDEX, npm_config_registry, PLUGINS]
    env_file:
      - path: .env
        required: false
    environment:
      BANYAN_DATABASE_URL: ${BANYAN_DATABASE_URL:-postgresql://banyan@/banyan?host=/run/postgresql}
      BANYAN_DATA_DIR: /data
      BANYAN_CACHE_DIR: /cache
      BANYAN_BACKUP_DIR: /backups
      BANYAN_HTTP_PORT: ${BANYAN_HTTP_PORT:-8000}
      BANYAN_PUBLIC_URL: ${BANYAN_PUBLIC_URL:-${BANYAN_DOMAIN:+https://${BANYAN_DOMAIN}}}
      # Only the proxy is believed about a client's address.
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-${BANYAN_SUBNET:-10.213.47}.2}
    ports:
      - ${BANYAN_BIND:-127.0.0.1}:${BANYAN_HTTP_PORT:-8000}:${BANYAN_HTTP_PORT:-8000}
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes:
      - data:/data
      - cache:/cache
      - ${BANYAN_BACKUPS_FOLDER:-backups}:/backups
      - socket:/run/postgresql
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 30s

  # It has no network, and so no password: the only way in is the socket, in a volume that Banyan alone shares.
  database:
    <<: *service
    image: docker.io/pgvector/pgvector:0.8.1-pg17
    user: postgres
    network_mode: none
    environment:
      POSTGRES_USER: banyan
      POSTGRES_HOST_AUTH_METHOD: trust
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C.UTF-8 --data-checksums
    # The reasons are with the embedded database's options, in local/postgres.py.
    command:
      - postgres
      - --listen_addresses=127.0.0.1
      - --default_toast_compression=lz4
      - --jit=off
      - --timezone=UTC
      - --max_connections=200
      - --bgwriter_delay=2s
      - --wal_writer_delay=1s
      - --log_checkpoints=off
      - --log_min_error_statement=panic
      - --log_error_verbosity=terse
    shm_size: 512m
    volumes:
      - database:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Over its own loopback, since the server that first makes the database already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=banyan]
      interval: 10s
      start_period: 5m
    stop_grace_period: 1m

  proxy:
    <<: *service
    profiles: [https]
    image: docker.io/library/caddy:2.11
    cap_add: [NET_BIND_SERVICE]
    environment:
      BANYAN_DOMAIN: ${BANYAN_DOMAIN:-localhost}
      BANYAN_UPSTREAM: banyan:${BANYAN_HTTP_PORT:-8000}
    ports: ["80:80", "443:443"]
    networks:
      default:
        ipv4_address: ${BANYAN_SUBNET:-10.213.47}.2
    volumes:
      - ./docker/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  jaeger:
    <<: *service
    profiles: [traces]
    image: docker.io/jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:16686:16686"]

  prometheus:
    <<: *service
    profiles: [metrics]
    image: docker.io/prom/prometheus:v3.5.0
    configs:
      - source: prometheus
        target: /etc/prometheus/prometheus.yml
    volumes:
      - metrics:/prometheus

  # It has no accounts. Whoever is at this computer may look, and nobody may change it.
  grafana:
    <<: *service
    profiles: [metrics]
    image: docker.io/grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PATHS_PROVISIONING: /etc/banyan
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/banyan/dashboards/banyan.json
      PROMETHEUS_URL: http://prometheus:9090
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./docker/grafana:/etc/banyan:ro

configs:
  prometheus:
    content: |
      scrape_configs:
        - job_name: banyan
          scrape_interval: 30s
          metrics_path: /api/v1/metrics
          authorization:
            credentials: '${BANYAN_METRICS_TOKEN:-}'
          static_configs:
            - targets: ['banyan:${BANYAN_HTTP_PORT:-8000}']

networks:
  default:
    ipam:
      config:
        # The proxy's address is outside the range that is handed out.
        - subnet: ${BANYAN_SUBNET:-10.213.47}.0/24
          ip_range: ${BANYAN_SUBNET:-10.213.47}.128/25
          gateway: ${BANYAN_SUBNET:-10.213.47}.1

volumes:
  data:
  cache:
  backups:
  database:
  socket:
  certificates:
  metrics:
