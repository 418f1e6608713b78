// Do any reference numbers show up in more than one email?
const byRef = new Map();
for (const e of emails) {
  for (const ref of new Set(e.body.match(/REF-\d+/g) || [])) {
    if (!byRef.has(ref)) byRef.set(ref, []);
    byRef.get(ref).push(e);
  }
}
const duplicates = [...byRef.entries()].filter(([, list]) => list.length > 1);
duplicates.sort((a, b) => b[1].length - a[1].length);
let out = `${duplicates.length} of ${byRef.size} reference numbers appear in more than one email.`;
for (const [ref, list] of duplicates.slice(0, 25)) {
  out += `\n${ref}: ${list.map(e => `${e.subject} (${e.from})`).join(", ")}`;
}
if (duplicates.length > 25) out += `\n...and ${duplicates.length - 25} more`;
print(out);
