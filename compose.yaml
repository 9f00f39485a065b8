name: countersign

services:
  countersign:
    build: .
    restart: unless-stopped
    # Past the 30 seconds that it may take to finish its work.
    stop_grace_period: 40s
    ports:
      - 127.0.0.1:3000:3000
    # Any other setting can go in there too.
    env_file: .env
    environment:
      DATABASE_URL: postgres://countersign@database/countersign
      # Apart from the URL, where some characters would have to be escaped.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - data:/data
    depends_on:
      database:
        condition: service_healthy

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=countersign]
      interval: 5s
      retries: 20

volumes:
  data:
  database:
