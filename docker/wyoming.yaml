# Lets Home Assistant reach Banyan's Wyoming port. See docs/docker.md.
services:
  banyan:
    ports:
      - ${BANYAN_WYOMING_ADDRESS:?set it in .env to the address of this computer on the home network}:10700:10700
