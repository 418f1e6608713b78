/** The data of each event in a stream as the service writes it: one line of JSON. A line that is cut short is dropped. */
export async function* eventsIn<Event>({ body }: Response): AsyncGenerator<Event> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  try {
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines) if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length));
    }
  } finally {
    // This closes the connection when the caller leaves the loop.
    await reader.cancel().catch(() => {});
  }
}
