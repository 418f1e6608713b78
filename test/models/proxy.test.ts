/** A real TLS server behind a real CONNECT proxy, both on loopback. A child process trusts the test's certificate. */
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer as createTlsServer } from "node:tls";
import { promisify } from "node:util";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { modelsFromEnvironment } from "../../src/models/index.ts";
import { temporaryFolder } from "../support/folders.ts";
import { type ModelServer, startModelServer } from "../support/model-server.ts";

const ask = { system: "", messages: [{ role: "user", content: "Hello" }] };
const portOf = (server) => server.address().port;
const splice = (socket, port) => {
  const onward = connect(port, "127.0.0.1").on("error", () => socket.destroy());
  socket
    .on("error", () => onward.destroy())
    .pipe(onward)
    .pipe(socket);
};

let models: ModelServer;
let tunnels = [];
const proxy = createServer().on("connect", ({ url, headers }, socket) => {
  tunnels.push({ url, login: headers["proxy-authorization"], key: headers["x-api-key"] });
  socket.write("HTTP/1.1 200 OK\r\n\r\n");
  splice(socket, Number(url.split(":")[1]));
});

beforeAll(async () => {
  models = await startModelServer();
  await once(proxy.listen(0, "127.0.0.1"), "listening");
});
beforeEach(() => {
  tunnels = [];
  models.script({ planner: ["Hi"] });
});
afterAll(async () => {
  proxy.close();
  await models.close();
});

const reply = (env) =>
  modelsFromEnvironment({ ...models.env, NO_PROXY: "", ...env }).planner.complete(ask, new AbortController().signal);

test("HTTPS_PROXY carries a request over TLS, unless NO_PROXY names its host", async () => {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(temporaryFolder(), name));
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  const tls = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    splice(socket, Number(new URL(models.url).port)),
  );
  await once(tls.listen(0, "127.0.0.1"), "listening");
  const script = `
    import { createJiti } from "jiti";
    const { anthropicModel } = await createJiti(import.meta.url).import("./src/models/providers/anthropic.ts");
    const model = anthropicModel({ model: "m", apiKey: "key", baseURL: "https://127.0.0.1:${portOf(tls)}" });
    console.log((await model.complete(${JSON.stringify(ask)}, new AbortController().signal)).text);`;
  const askWith = async (more) => {
    const env = { NODE_EXTRA_CA_CERTS: cert, HTTPS_PROXY: `http://ana:pw@127.0.0.1:${portOf(proxy)}`, ...more };
    const args = ["--input-type=module", "-e", script];
    return (await promisify(execFile)(process.execPath, args, { env })).stdout;
  };
  const tunnel = { url: `127.0.0.1:${portOf(tls)}`, login: `Basic ${btoa("ana:pw")}`, key: undefined };
  expect([await askWith({}), tunnels]).toEqual(["Hi\n", [tunnel]]);
  expect([await askWith({ NO_PROXY: "other.example, 127.0.0.1" }), tunnels]).toEqual(["Hi\n", [tunnel]]);
  tls.close();
});

test("the size cap holds through a proxy", async () => {
  const env = { HTTP_PROXY: `http://127.0.0.1:${portOf(proxy)}` };
  expect([(await reply(env)).text, tunnels.length]).toEqual(["Hi", 1]);
  models.script({ planner: ["x".repeat(17 * 2 ** 20), "Short"] });
  expect((await reply(env)).text.length).toBe("Short".length);
});

test("a proxy that is no URL is named, and not quoted", async () => {
  const error = await reply({ HTTPS_PROXY: "ana SECRET" }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "model-not-configured", message: expect.stringContaining("HTTPS_PROXY") });
  expect([error.stack.includes("SECRET"), models.requests]).toEqual([false, []]);
});
