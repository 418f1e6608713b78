// Strings
print("Hello".at(-1), "Hello"[9], "Hello".charAt(9), "Hello".slice(-3, -1), "Hello".substring(3, 1), "Hello".substr(-2, 1));
print("5".padStart(3, "0"), "ab".padEnd(7, "123"), " a ".trimStart() + "|", "-".repeat(0), "a".concat(1, null));
print("a,b,,c".split(","), "a b c".split(" ", 2), "".split(","), "abc".split(""), "abc".split());
print("a.b.c".replace(".", "$&$&"), "a.b.c".replaceAll(".", "$$"), "abc".replace("b", "[$`|$']"), "ab".replaceAll("", "-"));
print("Straße İ".toUpperCase(), "İ".toLowerCase().length, "TITLE".toLocaleLowerCase("tr"), "é".normalize("NFD").length);
print("Crème Brûlée!".normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, ""));
print("😀".codePointAt(0), "😀".charCodeAt(0), String.fromCodePoint(0x1f600), String.fromCharCode(65, 66), "\ud800".isWellFormed(), "\ud800".toWellFormed());
print("abcabc".indexOf("c", 3), "abcabc".lastIndexOf("a"), "abc".includes(""), "abc".startsWith("b", 1), "abc".endsWith("b", 2));
print(["b", "a", "Z", "ä"].sort(), ["b", "a", "Z", "ä"].sort((a, b) => a.localeCompare(b)), "a".localeCompare("A", undefined, { sensitivity: "base" }));
print(["v10", "v9", "v1"].sort((a, b) => a.localeCompare(b, "en", { numeric: true })));
print(encodeURIComponent("a b&c/é"), decodeURIComponent("a%20%C3%A9"), encodeURI("https://a.example/x y?q=é"), decodeURI("%41%2F"));
print(btoa("hello"), atob("aGVsbG8="));
let hash = 0; for (const c of "thread-1") hash = (Math.imul(hash, 31) + c.charCodeAt(0)) >>> 0; print(hash.toString(36).toUpperCase());
// Addresses of pages
const url = new URL("https://Ann:pw@Shop.example:8443/a/../b c?x=1&y=é#top"); print(url.hostname, url.host, url.protocol, url.pathname, url.search, url.hash, url.origin, url.href, url.username);
const url = new URL("/p?a=1&a=2&b=x+y", "http://a.example"); print(`${url}`, url, url.searchParams.get("b"), url.searchParams.getAll("a"), url.searchParams.has("c"), [...url.searchParams]);
const url = new URL("https://a.example/?utm=1&id=2#x"); url.hash = ""; url.searchParams.delete("utm"); print(url.href); url.search = "?b=1"; print(url.searchParams.get("b"));
try { new URL("nonsense"); } catch (e) { print(e.name, e.message); } print(URL.canParse("a:b"), URL.canParse("b"));
const query = new URLSearchParams({ subject: "Re: a&b", n: 1 }); query.append("n", 2); query.set("z", "é"); query.delete("none"); print(query.toString(), `${query}`, Object.fromEntries(query), query.size);
// Regular expressions
print("Order #4471 and #12".match(/#(\d+)/), "Order #4471 and #12".match(/#(\d+)/g), "none".match(/\d/g), "a1".match(/\d/).index);
print([..."a=1, b=2".matchAll(/(?<key>\w)=(?<value>\d)/g)].map((m) => [m.groups.key, m.groups.value, m.index, m[0], m.input.length]));
print("2026-03-12".replace(/(?<y>\d+)-(?<m>\d+)-(?<d>\d+)/, "$<d>/$<m>/$<y>"), "John Smith".replace(/(\w+) (\w+)/, "$2, $1 $3"));
print("hi {{a}} {{b}}".replace(/\{\{(\w+)\}\}/g, (all, key, at) => ({ a: "x" })[key] ?? `${all}@${at}`));
print("ab".replace(/(?<first>a)(c)?/, (...args) => JSON.stringify(args)));
print("a\r\nb\nc\rd".split(/\r?\n/), "a1b22c".split(/(\d+)/), "One. Two! Three".split(/(?<=[.!])\s+/), "abc".split(/(?:)/, 2));
print(/^b$/m.test("a\r\nb\r\nc"), /a.b/.test("a\rb"), /a.b/s.test("a\nb"), /a$/.test("a\n"), /\s/.test("\u00a0"), /\s/.test("\ufeff"), /\w/.test("é"));
print("> a\n> b\nc".replace(/^>.*$/gm, "").trim(), "Re: FWD: re: Hi".replace(/^(\s*(re|fwd?)\s*:\s*)+/i, ""));
print("1234567.89".replace(/\B(?=(\d{3})+(?!\d))/g, ","), "4111111111111111".replace(/\d(?=\d{4})/g, "*"), "the the cat".replace(/\b(\w+) \1\b/, "$1"));
const re = /\d+/g; let m; while ((m = re.exec("a1 b22 c333")) !== null) print(m[0], m.index, re.lastIndex); print(re.lastIndex);
const re = /a/g; print(re.test("a"), re.test("a"), re.test("a")); re.lastIndex = 0; print(re.test("a"));
const re = /\w/y; re.lastIndex = 1; print(re.exec("a b"), re.lastIndex, re.sticky, re.global, re.flags, re.source, re.hasIndices, re.unicodeSets);
const escape = (s) => s.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"); const re = new RegExp(`\\b${escape("a.b+")}`, "gi"); print("A.B+ axb".match(re), `${re}`, new RegExp("a/b\n").source, new RegExp(re, "m").flags);
print("héllo wörld 日本".match(/\p{L}+/gu), "😀a".match(/./gu), "😀".match(/./g).length, /\p{Script=Han}/u.test("日"), /[\p{L}--[a-z]]/v.test("a"));
print("see https://a.example/x?y=1, ok".match(/https?:\/\/[^\s<>"']+/g), "ann.lee+x@mail.corp.example;".match(/[\w.+-]+@[\w-]+(?:\.[\w-]+)+/)[0], "abc".search(/c/));
const m = /(?<a>b)(x)?/d.exec("ab"); print(m.indices, m.indices.groups, m.length, Object.keys(m));
const [, amount, currency = "USD"] = "12.50".match(/([\d.]+)\s*([A-Z]{3})?/) ?? []; print(amount, currency, /a/ instanceof RegExp, /a/g, String(/a/g));
print("aaa".replace(/a*?/g, "-"), "abc".replace(/(?=b)/g, "|"), "word word".replace(/\b\w/g, (c) => c.toUpperCase()), "a-b".match("-").index);
// Numbers
print((1.005).toFixed(2), (2.5).toFixed(0), (1e21).toFixed(2), (0.000001234).toPrecision(2), (255).toString(16), (0.5).toString(2), (12345).toExponential(1));
print(parseInt("12px"), parseInt("ff", 16), parseFloat("1.5e3x"), Number("1,000"), Number(null), Number([5]), Number(" "), ["1", "2", "3"].map(parseInt), ["1", "x"].map(Number));
print(Number.isInteger(5.0), Number.isFinite("5"), isFinite("5"), Number.isNaN("x"), isNaN("x"), Number.MAX_SAFE_INTEGER, Number.EPSILON);
print(Math.round(-2.5), Math.round(2.5), Math.trunc(-1.7), Math.sign(-3), Math.hypot(3, 4), Math.log10(1000), Math.PI, -0, [-0], Math.max(1, "2", null));
print(2n ** 64n, 7n / 2n, -7n % 3n, BigInt("123456789012345678901234567890") % 97n, Number(5n), 1n < 2, 2n == 2, (255n).toString(16), BigInt.asUintN(8, 257n), (1234567n).toLocaleString());
const r = Math.random(); print(r >= 0 && r < 1, r !== Math.random());
// Intl
print((1234567.891).toLocaleString(), (1234.5).toLocaleString("de-DE", { style: "currency", currency: "EUR" }), (0.256).toLocaleString("en", { style: "percent", minimumFractionDigits: 1 }), (1234567).toLocaleString("en-IN"));
const usd = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" }); print([1, -2.555].map(usd.format), usd.format("3.1"), usd.format(5n), usd.formatToParts(1234.5), usd.resolvedOptions().maximumFractionDigits);
print(Intl.NumberFormat("en", { notation: "compact" }).format(1530000), new Intl.NumberFormat("en", { style: "unit", unit: "megabyte" }).format(1.5), new Intl.NumberFormat(undefined, { signDisplay: "always" }).format(3), new Intl.NumberFormat().format(NaN));
const ago = new Intl.RelativeTimeFormat("en", { numeric: "auto" }); print(ago.format(-1, "day"), ago.format(3, "hours"), ago.format(0, "week"));
print(new Intl.ListFormat("en", { type: "conjunction" }).format(["Ann", "Bo", "Cy"]), new Intl.ListFormat("de", { type: "disjunction" }).format(new Set(["a", "b"])));
const rules = new Intl.PluralRules("en", { type: "ordinal" }); print([1, 2, 3, 11].map((n) => rules.select(n)));
print(["Müller", "Muffler", "Mzz"].sort(new Intl.Collator("de-u-co-phonebk").compare), new Intl.DisplayNames(["en"], { type: "language" }).of("de"));
print([...new Intl.Segmenter("en", { granularity: "word" }).segment("Hi, you")].filter((s) => s.isWordLike).map((s) => s.segment));
print(Intl.getCanonicalLocales("EN-us"), Intl.supportedValuesOf("timeZone").includes("Asia/Tokyo"));
// JSON
print(JSON.stringify({ a: undefined, b: () => 1, c: NaN, d: new Date(0), e: [undefined], f: new Map([[1, 2]]), g: "é\n\u2028\ud800" }));
print(JSON.stringify({ a: [1, { b: [] }], c: {} }, null, 2), JSON.stringify([1], null, "\t"), JSON.stringify(undefined), JSON.stringify("a"));
print(JSON.stringify({ b: 1, a: { b: 2, c: 3 } }, ["a", "b"]), JSON.stringify({ s: new Set([1]), n: 2n }, (k, v) => v instanceof Set ? [...v] : typeof v === "bigint" ? `${v}` : v));
print(JSON.parse('{"d":"2026-01-02","n":[1,2]}', (k, v) => k === "d" ? new Date(v) : typeof v === "number" ? v * 2 : v), JSON.stringify({ toJSON: () => "x" }));
const data = JSON.parse('{"__proto__":{"a":1},"constructor":2}'); print(Object.keys(data), data.a, { ...data }, ({}).a);
print("a".split(/a/, null), "a".split("a", null));
const nothing = { toString() {} }; print("abc".slice(1, nothing), "a".padEnd(3, nothing)); try { (0).toString(nothing); } catch (e) { print(e.name); }
for (const name of ["includes", "startsWith", "endsWith", "indexOf"]) try { print("/a/"[name](/a/)); } catch (e) { print(e.name); }
const r = /a+/g; r.lastIndex = 2; print("aa b a".replace(r, "-"), r.lastIndex, "ab".replace(/x*/g, "."), "aab".replace(/^a/g, ""), "aab".replace(/a/gy, ""), "a,b".split(/,/y), "aab".split(/^a/));
for (const t of ["a1 ".repeat(9), "a1 ".repeat(5e4)]) print(t.replace(/\d/g, "#").length, t.split(/\s+/).length, t.match(/(a)(x)?/g).length, t.search(/\d /), /\w+@\w+/.test(t), /[x-z]+ \d/.exec(`${t}yz 4`).index);
