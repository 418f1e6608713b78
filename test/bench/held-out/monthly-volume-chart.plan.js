// Show me a chart of how many emails I got each month.
const monthNames = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const counts = new Array(12).fill(0);
emails.forEach(e => {
  counts[new Date(e.date).getUTCMonth()]++;
});
const max = Math.max(...counts, 1);
const bars = counts.map((n, i) => `${monthNames[i]} ${"█".repeat(Math.round((n / max) * 30)).padEnd(30)} ${n}`);
print(`Emails per month in 2025 (${emails.length} total):\n${bars.join("\n")}`);
