/** Sites on the loopback address, which last as long as the test that starts them. */
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished } from "vitest";

export const sends =
  (body, headers = {}, status = 200) =>
  (response) =>
    response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);

export async function site(routes) {
  const seen = { connections: 0, requests: [] };
  const server = createServer((request, response) => {
    seen.requests.push(request);
    (routes[request.url] ?? sends("", {}, 404))(response);
  }).on("connection", () => seen.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, origin: `http://127.0.0.1:${port}` };
}
