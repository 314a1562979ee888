# Postgres, replicas of the API, and nginx in front. See docs/reference/deployment.md.
name: facespan

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]  # Large uploads wait here, and so never reach a disk.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: local  # It rotates its files; Docker's default does not.

services:
  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    logging: *logging
    # By default an error is logged with its statement and row, which may name a subject.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: facespan
      POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [back]
    stop_grace_period: 60s
    healthcheck:
      # Over TCP, because the server that creates the cluster answers on the socket too early.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, facespan]
      interval: 5s
      start_period: 60s

  # Puts the image's models beside those that were added, and runs `facespan models add`.
  models:
    <<: *confined
    restart: "no"
    build: &image
      context: ..
      dockerfile: docker/Dockerfile
    command: [cp, --recursive, --remove-destination, /opt/models/., /models]
    environment:
      FACESPAN_MODELS: /models
    volumes:
      - models:/models
    networks: [front]
    healthcheck: {disable: true}

  api:
    <<: *confined
    build: *image
    env_file:  # Any other FACESPAN_ setting goes there too.
      - {path: .env, required: false}
    environment:
      FACESPAN_ADMIN_KEY: ${FACESPAN_ADMIN_KEY:?set it in docker/.env}
      # A new deployment makes this with the other secrets. An older one starts without it.
      FACESPAN_ENCRYPTION_KEY: ${FACESPAN_ENCRYPTION_KEY:-}
      FACESPAN_DATABASE_URL: postgresql://facespan@postgres/facespan
      PGPASSWORD: *password  # Not in the URL, where some characters would need escaping.
      FACESPAN_MODELS: /models
    volumes:
      - models:/models:ro
      - erasures:/data  # The list of erasures, which a restore of the database leaves alone.
    networks: [back]
    deploy:
      replicas: ${REPLICAS:-2}
    stop_grace_period: 40s  # A replica gives its requests 30 seconds.
    depends_on:
      postgres:
        condition: service_healthy
      models:
        condition: service_completed_successfully

  nginx:
    <<: *confined
    image: nginx:1.28-alpine
    user: nginx
    command: [nginx, -p, /tmp, -c, nginx.conf, -e, stderr]
    environment:
      NGINX_ENVSUBST_OUTPUT_DIR: /tmp
      LISTEN: 8080
      RESOLVER: 127.0.0.11  # Docker's own, which lists the running replicas of `api`.
      API: api:8000
    volumes:
      - ./nginx.conf.template:/etc/nginx/templates/nginx.conf.template:ro
    # There is no TLS here, so by default only this machine can connect.
    ports: ["${PUBLISH:-127.0.0.1:8000}:8080"]
    networks: [front, back]
    sysctls:
      net.ipv4.tcp_tw_reuse: 1  # Each request opens a connection to a replica.
    stop_grace_period: 40s
    healthcheck:
      # Without `-Y off`, wget would send this through the proxy that Docker names.
      test: [CMD, wget, -Y, "off", -q, -O, /dev/null, "http://127.0.0.1:8080/readyz"]
      interval: 10s
      start_period: 30s
    depends_on:
      api:
        condition: service_healthy

  # One camera, started with `--profile camera`. See docs/reference/cameras.md.
  watch:
    <<: *confined
    profiles: [camera]
    build: *image
    command: [facespan, watch, "${CAMERA_URL:-}", --camera, "${CAMERA_NAME:-front door}"]
    # Its secrets have a file of their own, since the replicas get all of .env. It is read as it
    # is, so a password may hold a $.
    env_file:
      - {path: camera.env, required: false, format: raw}
    environment:
      FACESPAN_URL: http://nginx:8080
      no_proxy: nginx
    networks: [front]
    healthcheck: {disable: true}
    stop_grace_period: 40s
    depends_on:
      nginx:
        condition: service_healthy

volumes:
  database:
  erasures:
  models:

networks:
  front:
  back:
    internal: true  # Neither the API nor Postgres can reach anything outside.
