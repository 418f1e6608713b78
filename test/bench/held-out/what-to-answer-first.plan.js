// Which emails should I deal with first?
const keywords = ["deadline", "asap", "overdue", "approval", "budget", "delivery"];
const scored = emails.map(e => {
  const text = `${e.subject} ${e.body}`.toLowerCase();
  const hits = keywords.filter(k => text.includes(k));
  let score = hits.length;
  if (e.subject.toLowerCase().includes("urgent")) score += 5;
  if (e.unread) score += 3;
  if (e.to.length === 1 && e.to[0] === "me@corp.example") score += 1;
  return { ...e, score, hits };
});
scored.sort((a, b) => b.score - a.score || Date.parse(a.date) - Date.parse(b.date));
const lines = scored.slice(0, 10).map((e, i) =>
  `${i + 1}. ${e.subject} from ${e.from} (score ${e.score}; mentions: ${e.hits.join(", ") || "none"})`);
print("Start with these:\n" + lines.join("\n"));
