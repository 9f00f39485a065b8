FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp
# The package's files, with the versions in the lockfile and nothing that only the build needs.
WORKDIR /app
RUN tar -xzf /tmp/countersign-*.tgz --strip-components=1 \
  && cp /source/package-lock.json . \
  && npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/bin/countersign.mjs /usr/local/bin/countersign \
  && install -d -o node -g node -m 700 /data
ENV HOST=0.0.0.0 PORT=3000 COUNTERSIGN_DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --start-period=60s --interval=15s --timeout=5s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["countersign"]
CMD ["start"]
