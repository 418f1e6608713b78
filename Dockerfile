FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts && chmod +x dist/src/cli/main.js

FROM node:22-bookworm-slim
# The code stays root's, so the service cannot change it.
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
COPY --from=build /app/migrations /app/migrations
COPY --from=build /app/corpus /app/corpus
RUN ln -s /app/dist/src/cli/main.js /usr/local/bin/camel && install -d -o 1000 -g 1000 -m 700 /data

# Mount camel.config.ts here. Below /app, it can import the packages that the service has.
WORKDIR /app/config
ENV NODE_ENV=production HOST=0.0.0.0 PORT=8080 CAMEL_DATA_DIR=/data
# The base image's user "node". As a number, Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["camel"]
CMD ["serve"]
