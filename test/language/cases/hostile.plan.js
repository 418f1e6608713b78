// Steps
for (;;); // error limit-steps
for (;;) try { throw 1; } catch {} finally { continue; } // error limit-steps
const list = [1]; for (const x of list) list[0] = x; // error limit
const f = async () => { throw 1; }; for (;;) await f().catch(() => 0); // error limit
const s = new Set([1]); s.forEach((n) => { s.delete(n); s.add(n + 1); }); // error limit
`${{ toString() { for (;;); } }}`; // error limit
JSON.stringify([1], () => { for (;;); }); // error limit
[2, 1].sort(() => { for (;;); }); // error limit-steps
for (;;) null.a; // error limit
for (;;) JSON.parse("{"); // error limit
// Calls
const f = () => f(); f(); // error limit-call-depth
const f = async () => f(); await f(); // error limit-call-depth
const f = (x = f()) => x; f(); // error limit-call-depth
const o = { toString: () => `${o}` }; `${o}`; // error limit-call-depth
const f = () => [1].map(f); f(); // error limit-call-depth
let f = () => 1; for (let i = 0; i < 1e5; i++) f = f.bind(null); f(); // error limit
const f = [].map.bind([1]); const list = []; list.push(list.forEach.bind(list)); list.forEach(list[0].bind(null, list[0])); for (;;); // error limit
const list = Array(300).fill(0); const each = (f) => list.forEach.bind(list, f); each(each(each(each(Boolean))))(); // error limit
Math.max(...Array(2e5).fill(1)); // error limit
// Text
let t = "x"; for (;;) t += t; // error limit
let t = "x"; for (;;) t = `${t}${t}`; // error limit
let t = "é€"; for (;;) t = [t, t].join(); // error limit
"x".repeat(2 ** 29); // error limit
"x".padEnd(2 ** 28); // error limit
const all = []; for (;;) all.push("€".repeat(1e6).toUpperCase()); // error limit
let t = "€".repeat(1e6); const all = []; for (let i = 0; ; i++) { const u = t + i; u.at(5); all.push(u); } // error limit
let t = "€".repeat(1e6); for (let i = 0; i < 7; i++) t += t; t.at(5); for (;;); // error limit
let t = "€".repeat(1e6); for (let i = 0; i < 7; i++) t += t; for (;;) print(t); // error limit
let t = "€".repeat(1e6); for (let i = 0; i < 7; i++) t += t; for (;;) extract("a", t, z.null()); // error limit
const t = "€".repeat(1e7); for (;;) extract(t, t, z.null()); // error limit
const t = "€".repeat(1e7); for (;;) email.get({ id: t }); // error limit
const t = "a".repeat(1e6); for (;;) t.replaceAll("a", t); // error limit
const t = "a".repeat(1e5); for (;;) t.replace(/a/g, "$'"); // error limit
const t = "a".repeat(9e5); for (;;) t.split(""); // error limit
const t = "a".repeat(9e5); for (;;) [...t]; // error limit
const t = "a".repeat(2e5); for (;;) Object.entries(t); // error limit
const t = "a".repeat(2e6); for (;;) t.includes(`${"a".repeat(200)}b${"a".repeat(40)}`); // error limit
const t = "a".repeat(3e7); for (;;) t.indexOf("aaaaab"); // error limit
const t = "ΐß".repeat(3e6); for (;;) t.toUpperCase(); // error limit
const t = "\u0301\uff9e".repeat(1e5); for (;;) t.normalize("NFKC"); // error limit
const t = email.search({}).map((mail) => mail.body).join() + secret("a.b ").repeat(1e6); for (;;) print(t); // error limit
const t = email.search({}).map((mail) => mail.body).join() + secret("a:/").repeat(1e6); for (;;) print(t); // error limit
const t = "ﷺ".repeat(3e6); for (;;) t.normalize("NFKD"); // error limit
const t = "\u0301\u0323".repeat(3e4); for (;;) t.localeCompare(`${t}a`); // error limit
const t = "€".repeat(3e6); for (;;) encodeURIComponent(t); // error limit
const t = " ".repeat(5e7); for (;;) +t; // error limit
const t = "1".repeat(1e7); for (;;) t == 1n; // error limit
const t = "1".repeat(1e7); for (;;) [].at(t); // error limit
const t = "k".repeat(2e4); const m = new Map(); for (let i = 1e5; ; i++) m.set(t + i, 1); // error limit
const t = "k".repeat(2e4); const o = {}; for (let i = 1e5; ; i++) o[t + i] = 1; // error limit
const t = "\u0001".repeat(3e7); for (;;) JSON.stringify(t); // error limit
const t = `[${"{},".repeat(1e6)}0]`; for (;;) JSON.parse(t); // error limit
const t = `[${"1,".repeat(8e5)}0]`; for (;;) JSON.parse(t); // error limit
const t = `{${Array.from({ length: 2e5 }, (_, i) => `"k${i}":1`)}}`; for (;;) Object.keys(JSON.parse(t)); // error limit
JSON.parse("[".repeat(1e5) + "]".repeat(1e5)); // error limit
// Lists, objects and maps
Array.from({ length: 2 ** 31 }); // error limit
new Array(2 ** 32 - 1); // error limit
const list = []; list[2 ** 31] = 1; // error limit
const list = []; list.length = 2 ** 30; // error limit
const list = []; for (;;) list.push({}); // error limit
const list = []; for (;;) list.push(() => list); // error limit
let f = () => 0; for (;;) { const g = f; f = () => g; } // error limit
let list = [1]; for (;;) list = [...list, ...list]; // error limit
let list = [1]; for (;;) list = list.concat(list); // error limit
const list = []; for (;;) list.unshift(1); // error limit
const list = Array(4e5).fill(1); for (;;) list.splice(1, 0); // error limit
const list = Array(4e5).fill(1); for (;;) list.toReversed(); // error limit
const list = Array(4e5).fill(1.5); for (;;) list.join(); // error limit
const list = Array(4e5).fill(1.5); for (;;) list.sort(); // error limit
const list = Array(4e5).fill(1); for (;;) list.includes(2); // error limit
const list = Array(2e5).fill(1); for (;;) Object.entries(list); // error limit
const list = Array(2e5).fill(1); for (;;) ({ ...list }); // error limit
const list = Array(2e5).fill(1); for (;;) Promise.allSettled(list); // error limit
const list = Array(2e5).fill(new Date()); for (;;) JSON.stringify(list); // error limit
const list = Array(2e5).fill(new Date()); for (;;) list.join(); // error limit
const list = Array.from({ length: 2e5 }, (_, i) => [i]); for (;;) structuredClone(list); // error limit
const list = Array.from({ length: 2e5 }, (_, i) => [`k${i}`, i]); for (;;) Object.fromEntries(list); // error limit
const list = Array.from({ length: 3e5 }, (_, i) => i); for (;;) new Set(list); // error limit
const o = {}; for (let i = 0; i < 2e5; i++) o[`k${i}`] = i; for (;;) JSON.stringify(o); // error limit
const m = new Map(); for (let i = 0; ; i++) m.set(i, i); // error limit
const m = new Map(); for (let i = 0; i < 1e5; i++) m.set(i, i); for (let i = 0; i < 7e4; i++) m.delete(i); for (;;) m.keys().next(); // error limit
let a = [1]; for (let i = 0; i < 60; i++) a = [a, a]; a.flat(Infinity); // error limit
let a = [1]; for (let i = 0; i < 60; i++) a = { a, b: a }; print(a); // error limit
let a = []; for (let i = 0; i < 60; i++) a = [a, a]; `${a}`; // error limit
let a = []; for (let i = 0; i < 60; i++) a = [a, a]; email.search({ query: a }); // error limit
for (;;) print(1); // error limit
// Cycles
const a = []; a.push(a); print(a); // error limit-nesting
const a = []; a.push(a); a.join(); // error limit-nesting
const a = []; a.push(a); a.flat(Infinity); // error limit-nesting
const a = {}; a.a = a; JSON.stringify(a); // error limit-nesting
const a = {}; a.a = a; extract("a", a, z.string()); // error limit-nesting
const a = {}; a.a = a; email.search({ query: a }); // error limit-nesting
const a = {}; a.a = a; z.object(a); // error limit-nesting
const e = new Error("a"); e.message = e; `${e}`; // error limit-nesting
let a = []; for (let i = 0; i < 1e4; i++) a = [a]; structuredClone(a); // error limit-nesting
// BigInt
2n ** 10n ** 9n; // error limit-bigint
1n << 10n ** 9n; // error limit-bigint
let n = 3n; for (;;) n *= n; // error limit-bigint
BigInt("9".repeat(1e6)); // error limit
BigInt.asUintN(2 ** 30, -1n); // error limit
const n = 7n ** 5000n; for (;;) n + ""; // error limit
const n = 7n ** 5000n; const d = 3n ** 4000n; for (;;) (n / d) % 1n; // error limit
const n = 7n ** 5000n; for (;;) n.toLocaleString(); // error limit
// Patterns
/^(a*)*\1b$/.test("a".repeat(200)); for (;;); // error limit-steps
for (;;) /(a+)+$/.test(`${"a".repeat(1e5)}!`); // error limit
new RegExp("(a{1000}){1000}"); // error limit-pattern
for (let i = 0; ; i++) new RegExp(`\\p{L}[\\p{N}${i}]`, "iu").test("a"); // error limit
const t = "a".repeat(5e5); for (;;) [...t.matchAll(/(a)/g)]; // error limit
const c = Array.from({ length: 450 }, (_, i) => String.fromCharCode(0x400 + i * 37)).join(""), t = c.repeat(290), r = new RegExp(`^[${c}]*`); for (;;) r.test(t); // error limit
const t = "、".repeat(13e4); `${{ toString() { for (;;) /^\S*/.test(t); } }}`; // error limit
const t = "a".repeat(1.5e4); for (;;) /a{80}b/.test(t); // error limit
const t = "語".repeat(3e4); for (;;) /(?:[^a]|[^b]){5}[^語]/i.test(t); // error limit
const t = "a".repeat(6e4); for (;;) t.replace(/a/g, ""); // error limit
const t = "a".repeat(6e4); for (;;) t.split(/(a)/); // error limit
const t = "a".repeat(6e4); for (;;) t.match(/(?<n>a)/g); // error limit
for (let i = 0; ; i++) new RegExp("[\\0-\\ufffe]".repeat(40) + i, "i").test("語".repeat(2000)); // error limit
const t = "a".repeat(1e7); for (;;) /(?:a|b)*c/.test(t); // error limit
// Schemas
for (;;) z.string().regex(/^(a*)*\1b$/).safeParse("a".repeat(200)); // error limit
let s = z.string(); for (;;) s = z.union([s, s]); // error limit-schema
let s = z.string(); for (;;) s = s.min(1); // error limit
const t = `${"a.".repeat(1e6)}@`; for (;;) z.email().safeParse(t); // error limit
const t = `P${"1".repeat(1e5)}x`; for (;;) z.iso.duration().safeParse(t); // error limit
const list = Array(5e4).fill(1); const s = z.array(z.union([z.string(), z.null(), z.boolean()])); for (;;) s.safeParse(list); // error limit
let s = z.object({}); for (let i = 0; i < 9; i++) s = z.object({ a: s, b: s }); for (;;) extract("a", 1, s.nullable()); // error limit
// Dates and Intl
for (let i = 0; ; i++) new Date(i * 864e5 * 183).toString(); // error limit
for (let i = 0; ; i++) new Date(i * 864e5).getHours(); // error limit
for (let i = 0; ; i++) new Date(i).toLocaleString("en", { dateStyle: "full" }); // error limit
const all = []; for (;;) all.push(new Intl.DateTimeFormat("ja", { dateStyle: "full" })); // error limit
const list = Array(1e5).fill("a"); for (;;) new Intl.ListFormat().formatToParts(list); // error limit
const list = Array.from({ length: 2e4 }, (_, i) => `en-x-${i}`); for (;;) (1).toLocaleString(list); // error limit
const t = "1".repeat(3e6); for (;;) new Intl.NumberFormat().format(t); // error limit
const t = `en${"-aaaaa".repeat(1e5)}`; for (;;) "a".localeCompare("b", t); // error limit
// Calls to the host
for (;;) email.get({ id: "m2" }); // error limit-tool-calls
for (;;) extract("a", 1, z.null()); // error limit-extractions
for (;;) email.send({ to: [user.address], subject: "a", body: "b" }); // error limit-audience-calls
Array(1e4).fill(0).map((_, i) => extract("a", i, z.null())); // error limit-extractions
const list = Array(1e5).fill(1); list.map(() => { extract("a", 1, z.null()); for (;;) Object.keys(list); }); // error limit
const list = Array(1e5).fill(1); list.map((_, i) => { while (i > 0) Object.keys(list); extract("a", 1, z.null()); }); // error limit
const all = []; for (;;) all.push(email.search({}).map((mail) => ({ ...mail }))); // error limit
let t = ""; const mails = email.search({}); for (;;) for (const mail of mails) t = `${t.length > 9 ? "" : t}${mail.subject}`; // error limit
