// Lists
const a = [3, 1, 2]; print(a.at(-1), a.slice(-2), a.concat([4, [5]], 6), a.toSorted(), a.toReversed(), a.with(0, 9), a.toSpliced(1, 1, "x"), a);
const a = [1, 2, 3, 4, 5]; print(a.splice(1, 2), a.splice(-1), a.splice(1, 0, "x"), a.shift(), a.unshift(0, 0), a.pop(), a.push(7, 8), a.reverse());
print([10, 9, 1].sort(), [3, undefined, , 1].sort(), ["b", "a"].sort((a, b) => a > b), [1, 2, 3].sort(() => -1), [true, false].sort((a, b) => a - b));
const rows = Array.from({ length: 200 }, (_, i) => ({ i, k: (i * 7) % 5 })); print(rows.sort((a, b) => b.k - a.k).map((r) => r.i).join());
const asked = []; [3, 1, 4, 1, 5, 9, 2, 6].sort((a, b) => (asked.push(`${a}${b}`), a - b)); print(asked);
print([{ a: 1, b: "y" }, { a: 1, b: "x" }, { a: 2, b: "z" }].sort((p, q) => q.a - p.a || p.b.localeCompare(q.b)));
print([1, [2, [3, [4]]]].flat(), [1, [2, [3, [4]]]].flat(Infinity), [1, 2].flatMap((n) => n > 1 ? [n, [n]] : []), [0, "", null, 1, "a"].filter(Boolean));
const a = [5, 12, 8, 130]; print(a.find((n) => n > 9), a.findLast((n) => n < 9), a.findIndex((n) => n > 999), a.findLastIndex((n) => n > 9), a.some((n) => n > 99), [].every(() => false));
print([NaN].includes(NaN), [NaN].indexOf(NaN), [1, 2, 1].lastIndexOf(1), [1, 2, 1].indexOf(1, 1), ["a", "b", "a"].filter((x, i, all) => all.indexOf(x) === i));
print(["a", "b"].reduce((o, k, i) => ({ ...o, [k]: i }), {}), [[1], [2]].reduceRight((a, b) => a.concat(b)), [1, 2, 3].reduce((a, b) => Math.max(a, b)));
print(Array(3), Array(3).fill(0), new Array(2).map(() => 1), [...Array(3).keys()], Array.of(3), Array(1, 2), Array(3).join("-"), [1, 2, 3, 4].copyWithin(0, 2));
print(Array.from("ab"), Array.from({ length: 2 }, (_, i) => [i]), Array.from(new Set([1]), (n) => n + 1), Array.from(new Map([[1, 2]])), Array.from(5), Array.isArray({ length: 0 }));
const a = [1]; Array.from(a, (...args) => print(args.length));
const grid = Array(2).fill([]); grid[0].push(1); const a = []; a[3] = 1; print(grid, a, a.length); a.length = 1; print(a);
print([1, null, undefined, [2, 3]].join("|"), String([[]]), [1234.5, new Date(0)].toLocaleString("de", { timeZone: "UTC" }));
const a = [1, 2, 3]; a.forEach((n, i) => { if (i === 0) a.pop(); print(n); }); const b = []; b.push.apply(b, [1, 2]); print(b, Math.max.apply(null, b), [].concat(...[[1], [2]]));
const it = ["a", "b"].entries(); print(it.next(), [...it], it.next()); const [x] = new Set([7, 8]); print(x, new Map([[1, 2]]).keys().next().value);
print([].slice.call([1, 2], 1), "text".toLocaleString());
// Objects
const o = { b: 1, a: 2, 10: 3, 9: 4 }; print(Object.keys(o), Object.values(o), Object.entries(o), Object.fromEntries(Object.entries(o).map(([k, v]) => [v, k])));
const counts = {}; for (const w of "a b a".split(" ")) counts[w] = (counts[w] || 0) + 1; print(Object.entries(counts).sort(([, a], [, b]) => b - a));
const target = { a: 1 }; print(Object.assign(target, { b: 2 }, null, { a: 3 }) === target, target, Object.assign([1, 2], [3]), Object.fromEntries(new Map([["k", 1]])));
const o = { a: undefined }; print(Object.hasOwn(o, "a"), o.hasOwnProperty("b"), Object.prototype.hasOwnProperty.call(o, "a"), Object.is(NaN, NaN), Object.is(0, -0), Object.keys("ab"));
print(Object.groupBy([120, 8, 45], (total) => total > 40 ? "large" : "small"), [...Map.groupBy(["a", "bb", "c"], (s) => s.length)]);
const bare = Object.create(null); bare.a = 1; print(bare, Object.isFrozen(Object.freeze([1])), Object.isFrozen(bare));
const a = { d: new Date(0), m: new Map([[1, { n: 1 }]]), s: new Set([1]), r: /a/g }; a.self = a; const b = structuredClone(a); b.m.get(1).n = 2; print(a.m.get(1), b.self === b, b.d.getTime(), b.s.has(1), b.r.flags);
const handlers = { add(a, b) { return a + b; }, async load() { return 1; }, "a-b": () => 2 }; print(handlers.add(1, 2), await handlers.load(), handlers["a-b"](), handlers.add.name);
const add = (a, b, c) => a + b + c; print(add.bind(null, 1)(2, 3), add.call(null, 1, 2, 3), add.apply(null, [1, 2, 3]), add.length);
const o = {}; o[[1, 2]] = 1; o[{}] = 2; o[null] = 3; o[1.0] = 4; o[true] = 5; print(o);
const mail = email.search({})[0]; mail.score = 1; delete mail.body; mail.to.push("x"); print(Object.keys(mail), mail.to, email.search({})[0].to);
print(user, Object.keys(user), user.name.split(" ")[0]);
// Maps and sets
const m = new Map(Object.entries({ a: 40 })); m.set("z", 5).set("a", 6); print([...m], m.size, m.get("c"), m.has("a"), m.delete("a"), m.delete("a"), [...m.keys()], [...m.values()], m, `${m}`);
const key = {}; const m = new Map([[key, 1], [NaN, 2], [0, 3]]); print(m.get(key), m.get({}), m.get(NaN), m.get(-0), m.get("0")); m.forEach((v, k, all) => print(v, all.size)); m.clear(); print(m.size);
const by = new Map(); for (const w of ["ab", "ac", "b"]) (by.get(w[0]) ?? by.set(w[0], []).get(w[0])).push(w); print(Object.fromEntries(by), new Map([...by].sort((a, b) => a[1].length - b[1].length)).keys().next().value);
const a = new Set([1, 2, 2, "2"]); const b = new Set("aab"); print([...a], b.size, [...a].filter((x) => !b.has(x)), [...a.entries()], a instanceof Set, a instanceof Map);
const seen = new Set([1]); for (const n of seen) { if (n < 4) seen.add(n + 1); seen.delete(n - 1); } print([...seen]);
const m = new Map([[1, 1], [2, 2]]); for (const [k] of m) m.delete(k + 1); print([...m], [...new Map(m)], [...new Set(m.values())]);
// Found by the fuzzer
print(`${new Map().keys()} ${new Set().values()} ${[].entries()} ${"a".matchAll(/a/g)} ${new Intl.Collator()}`);
const list = [2, 1]; list.sort((a, b) => (list.push(0), a - b)); print(list);
try { Intl.PluralRules("en"); } catch (e) { print(e.name); }
for (const copy of [secret, structuredClone]) try { copy([new URL("https://a.example")]); } catch (e) { print(e.name); }
const o = Object.freeze({ b: 1 }), l = Object.freeze([1]); print(delete o.a, delete l[3]); for (const f of [() => delete o.b, () => delete l[0], () => delete l.length]) try { f(); } catch (e) { print(e.name); }
print([{ toString: () => 1 }.toLocaleString(), {}.toLocaleString(), true.toLocaleString(), [{ toString: () => 2 }].toLocaleString()]);
const key = [1], o = {}; o[key] = key[0] = 0; o[key] += key[0] = 2; print(o);
for (const change of [(list) => (list.length = 0), (list) => list.pop(), (list) => list.push(7)]) { const list = [3, , 1]; list.sort(() => change(list) * 0); print(list, list.length); }
let n = 0; const list = [1, 2]; list.length = { valueOf: () => (n++, 1) }; print(n, list); try { list.length = { valueOf: () => n++ }; } catch (e) { print(e.name); }

// Objects that share their keys, and then part ways
const make = (...keys) => { const o = {}; for (const key of keys) o[key] = key; return o; }; const all = [make("a", "b", "c"), make("a", "b"), make("a", "c", "b"), make("a", "b", "d"), make("a")]; print(all, all.map((o) => [o.b, o.c, "d" in o, Object.keys(o)]));
const a = { ...{ x: 1, y: 2 } }, b = { ...a }; delete a.x; b.z = 3; a.x = 4; b.x = 5; print(a, b, { ...a, ...b }, [a, b].map(({ x, z }) => [x, z]));
const wide = {}, other = {}; for (let i = 0; i < 40; i++) wide["k" + i] = other["k" + (i % 35)] = i; print(wide.k31, wide.k32, other.k35, Object.keys(wide).length, Object.values(other).join());
const many = Array.from({ length: 700 }, (_, i) => ({ ["k" + i]: i, same: 1, [i % 3]: 2 })); print(many.map((o) => o.same + Object.keys(o).join()).join());
