// When in the week do I get the most mail, and how much arrives outside working hours?
const days = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const byDay = Array(7).fill(0);
const byHour = Array(24).fill(0);
let afterHours = 0;
for (const e of emails) {
  const d = new Date(e.date);
  const day = d.getUTCDay(), hour = d.getUTCHours();
  byDay[day]++;
  byHour[hour]++;
  if (day === 0 || day === 6 || hour < 9 || hour >= 17) afterHours++;
}
const peakHour = byHour.indexOf(Math.max(...byHour));
print([
  `Busiest day: ${days[byDay.indexOf(Math.max(...byDay))]}`,
  `Busiest hour: ${String(peakHour).padStart(2, "0")}:00 UTC (${byHour[peakHour]} emails)`,
  `Outside Mon-Fri 9-17 UTC: ${afterHours} (${((afterHours / (emails.length || 1)) * 100).toFixed(1)}%)`,
].join("\n"));
