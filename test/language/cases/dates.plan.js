// The clock
print(new Date(), Date.now(), new Date().toString(), Date(), new Date().getTimezoneOffset());
const d = new Date(); print(d.getFullYear(), d.getMonth(), d.getDate(), d.getDay(), d.getHours(), d.getMinutes(), d.getUTCHours(), d.getUTCDate());
print(new Date().toDateString(), new Date().toTimeString(), new Date().toUTCString(), new Date().toJSON(), `${new Date()}`);
// Parsing
for (const text of ["2026-03-08", "2026-03-08T02:30", "2026-03-08 02:30:15", "2026-03-29T02:30:00", "2026-11-01T01:30", "2026-03", "2026"]) print(new Date(text));
for (const text of ["March 8, 2026", "8 Mar 2026 3:05 PM", "3/8/2026", "2026/03/08 10:00", "Sun, 08 Mar 2026 10:00:00 +0530", "Mar 8 2026 10:00 EST"]) print(Date.parse(text));
for (const text of ["", "soon", "2026-13-01", "2026-02-30", "31/12/2026", "2026-03-08T25:00", "March 8th, 2026"]) print(new Date(text), String(new Date(text)), isNaN(new Date(text)));
print(new Date(2026, 2, 8, 2, 30), new Date(2026, 9, 25, 1, 30), new Date(2026, 12, 0), new Date(99, 0), new Date(2026, 0, 1, -1), new Date(Date.UTC(2026, 2)), new Date(null), new Date(undefined), new Date(new Date(5)));
print(z.coerce.date().parse("2026-03-17T14:00"), z.coerce.date().safeParse("soon").success, z.date().safeParse(null).success);
// Across changes of the clocks
for (const start of ["2026-03-07", "2026-03-28", "2026-04-04", "2026-10-03", "2026-10-24", "2026-10-31"]) { const d = new Date(`${start}T12:00`); const before = +d; d.setDate(d.getDate() + 1); print((d - before) / 36e5, d.getHours(), d.getTimezoneOffset()); }
for (const start of ["2026-03-08", "2026-03-29", "2026-04-05", "2026-09-06", "2026-11-01"]) { const d = new Date(`${start}T00:00`); const hours = []; for (let i = 0; i < 5; i++) { hours.push(d.getHours()); d.setTime(d.getTime() + 36e5); } print(hours); }
const d = new Date(2026, 2, 8); for (const h of [1, 2, 3]) print(d.setHours(h, 30, 0, 0), d.toString()); const e = new Date(2026, 10, 1, 1, 30); e.setMinutes(e.getMinutes() + 60); print(e);
const start = new Date(); start.setHours(0, 0, 0, 0); const end = new Date(start); end.setHours(23, 59, 59, 999); print(start, end, start < end, start <= start, start == end, end - start);
const d = new Date(); d.setDate(d.getDate() + ((5 - d.getDay() + 7) % 7 || 7)); print(d.toLocaleDateString("en-US", { weekday: "long", month: "long", day: "numeric" }));
const d = new Date(2026, 0, 31); d.setMonth(d.getMonth() + 1); print(d, new Date(2028, 2, 0).getDate()); d.setFullYear(2024, 1, 29); d.setUTCDate(d.getUTCDate() - 60); print(d);
let days = 0; for (const d = new Date(2026, 2, 1); d < new Date(2026, 3, 10); d.setDate(d.getDate() + 1)) if (d.getDay() % 6) days++; print(days);
const week = (date) => { const d = new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate())); d.setUTCDate(d.getUTCDate() + 4 - (d.getUTCDay() || 7)); return Math.ceil(((d - Date.UTC(d.getUTCFullYear(), 0, 1)) / 864e5 + 1) / 7); }; print(week(new Date()), week(new Date(2027, 0, 1)));
const bad = new Date(NaN); print(bad.getTime(), bad.setHours(1), bad.toJSON(), bad.toLocaleDateString(), bad.setFullYear(2026), bad);
const dates = ["2026-03-02", "2026-01-05"].map((t) => new Date(t)); print(dates.toSorted((a, b) => a - b), new Date(Math.max(...dates)), dates[0] + 1, dates[0] instanceof Date, { at: dates[0] });
// Formatting
const d = new Date("2026-07-01T23:30:00Z"); print(d.toLocaleString(), d.toLocaleDateString(), d.toLocaleTimeString(), d.toLocaleDateString("en-CA"), d.toLocaleString("sv-SE"), d.toLocaleDateString("de-DE", { dateStyle: "full" }));
const d = new Date("2026-03-08T07:30:00Z"); print(d.toLocaleString("en-US", { timeZone: "Asia/Tokyo", timeZoneName: "short" }), d.toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", hour12: false }), d.toLocaleString("default", { month: "short" }));
const d = new Date(); print(d.toLocaleString("en-GB", { timeZone: user.timeZone }), d.toLocaleString("en-GB", { timeZone: undefined }), new Date(d.toLocaleString("en-US", { timeZone: "Asia/Tokyo" })));
const f = new Intl.DateTimeFormat("en-US", { year: "numeric", month: "2-digit", day: "2-digit", hour: "2-digit", hourCycle: "h23", timeZoneName: "longOffset" }); print(Object.fromEntries(f.formatToParts(new Date()).map((p) => [p.type, p.value])), f.format(), f.format(0));
const f = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" }); print(f.formatRange(new Date(2026, 2, 8, 1), new Date(2026, 2, 8, 4)), [new Date(0)].map(f.format));
print(Intl.DateTimeFormat("en", { timeZone: "Europe/Paris" }).resolvedOptions().timeZone, new Date(0).toLocaleString("ja-JP-u-ca-japanese"));
print(new Date().toISOString().replace(/[-:]|\.\d+/g, ""), new Date().toISOString().split("T")[0]);
print(z.coerce.date().parse(["2026-03-17T14:00"]), z.coerce.date().safeParse([{ toString: 1 }]).success, z.coerce.string().parse(new Date(0)));
