// Scopes
var a = 1; { var a = 2; let b = 3; } print(a, typeof hoisted); function hoisted() {}
const fns = []; for (let i = 0; i < 3; i++) fns.push(() => i); print(fns.map((f) => f()));
const fns = []; for (var i = 0; i < 3; i++) fns.push(() => i); print(fns.map((f) => f()));
try { const x = (x = 0); } catch (e) { print(e.name, e.message); }
const x = [1]; try { for (const x of x) print(x); } catch (e) { print(e.name, e.message); }
const n = 5; const f = (x = n) => { const n = 1; return x + n; }; print(f());
const f = (a, b = a * 2, { c = b + 1 } = {}) => [a, b, c]; print(f(1), f(1, undefined, { c: null }));
const fact = function go(n) { return n <= 1 ? 1 : n * go(n - 1); }; print(fact(10), fact.name, fact.length);
const counter = (() => { let n = 0; return { up: () => ++n, get: () => n }; })(); counter.up(); counter.up(); print(counter.get());
function sum() { return Array.from(arguments).reduce((a, b) => a + b, 0) + arguments.length; } print(sum(1, 2, 3));
function first() { return (() => arguments[0])(); } print(first("a"));
print(typeof notDeclared, typeof user);
// Control
outer: for (const a of [1, 2, 3]) { for (const b of [1, 2, 3]) { if (b === 2) continue outer; if (a === 3) break outer; print(a, b); } }
block: { print(1); if (user) break block; print(2); } print(3);
for (const v of [0, 1, 2, 3]) switch (v) { case 0: print("zero"); case 1: print("one"); break; default: print("other"); case 3: print("three"); }
const size = (n) => { switch (true) { case n < 10: return "small"; case n < 100: return "medium"; default: return "large"; } }; print([1, 50, 500].map(size));
let i = 0; do { if (i === 1) continue; print(i); } while (++i < 3);
const f = () => { try { return 1; } finally { print("done"); } }; print(f());
const f = () => { for (const x of [1, 2]) { try { throw x; } catch { continue; } finally { print(x); } } return "end"; }; print(f());
const f = () => { try { throw new Error("a"); } finally { return "overridden"; } }; print(f());
print("before"); if (user) return; print("after");
for (const k in { b: 1, 2: 1, a: 1, 1: 1 }) print(k); for (const k in ["x", , "y"]) print(k, typeof k);
const queue = [1]; for (const n of queue) { if (n < 4) queue.push(n + 1); } print(queue);
for (let i = 0, j = 5; i < j; i++, j--) print(i, j);
// Destructuring and spread
const { a, b: { c = 3, ...inner } = {}, ...rest } = { a: 1, b: { d: 4 }, e: 5 }; print(a, c, inner, rest);
let [a, b] = [1, 2]; [a, b] = [b, a]; print(a, b); const list = [1, 2, 3]; [list[0], list[2]] = [list[2], list[0]]; print(list);
const [, domain = "none"] = "ann".split("@"); const [first, ...others] = "héllo😀"; print(domain, first, others);
for (const [i, { id, tags: [tag] = [] }] of [{ id: 1, tags: ["x"] }, { id: 2 }].entries()) print(i, id, tag);
const extra = false; print({ a: 1, ...(extra && { b: 2 }), ...(extra ? { c: 3 } : {}), ...null, ..."hi", ...[7] });
const key = "k"; const { [key]: value, length } = { k: 1, length: 2 }; print(value, length, { [`${key}2`]: 2, key });
print(Math.max(...[]), Math.min(...[3, 1], 2), [..."ab", ...new Set([1]), ...new Map([[1, 2]])]);
// Operators
print(1 + "2", "3" * "4", [] + {}, [1] + [2], null + 1, undefined + 1, true + true, "5" - 2, +"", +" 1 ", +"1px", -"0");
print(null == undefined, null == 0, "" == 0, "0" == false, [] == false, NaN == NaN, [1] == 1, null >= 0, "10" < "9", "10" < 9);
print(7 % -3, -7 % 3, 2 ** -1, 1 / 0, 5 / 2 | 0, ~~-4.7, -1 >>> 0, 1 << 31, 0.1 + 0.2, 1e21 + 1, 1_000_000, 0xff, 0b11, 1e-7);
const o = { n: 0, s: null }; o.n ||= 5; o.s ??= "x"; o.n &&= o.n * 2; (o.list ??= []).push(1); o.n **= 2; o.n %= 7; print(o);
const o = { a: { f: () => 1 }, list: null }; print(o?.a?.f?.(), o.b?.c.d.e, o.list?.[0], o.a.g?.(), o.list?.length ?? 0, (o.b?.c)?.d);
print(typeof null, typeof [], typeof (() => 1), typeof 1n, typeof Math, typeof Date, typeof undefined, void 0);
const o = { a: 1, b: undefined }; print("b" in o, "c" in o, "toString" in o, 0 in [1], "length" in [], delete o.a, o);
const money = { valueOf: () => 5, toString: () => "$5" }; print(money + 1, `${money}`, money > 4, [money].join(), String(money));
const a = { n: 1 }; const b = a; const c = { ...a }; b.n++; print(a, c, a === b, a === c, [a].includes(b), [a].includes(c));
let i = 0; const list = []; list[i++] = i++; list[i] = i--; print(list, i);
print(String.raw`a\n${1}\d`, `${`${1}`}${[1, [2, 3]]}${{}}${null}`, "\u{1F600}".length);
// Async
const load = async (page) => page + 10; print(await Promise.all([3, 7, 8].map(load)), await load(4), await 5);
async function main() { const mails = await email.search({}); print(mails.length); } main();
(async () => { throw new Error("no"); })().catch((e) => print("caught", e.message));
const results = await Promise.allSettled([Promise.resolve(1), Promise.reject(new Error("x")), 3]); print(results.map((r) => r.status === "fulfilled" ? r.value : r.reason.message));
print(await Promise.resolve(1).then((n) => n + 1).then((n) => { throw n; }).catch((n) => n * 10).finally(() => print("finally")));
print(await Promise.race([1, Promise.resolve(2)]), await Promise.any([Promise.reject(1), Promise.resolve(2)]));
try { await Promise.any([Promise.reject(1)]); } catch (e) { print(e.name, e.message, e.errors); }
try { await Promise.all([1, Promise.reject(new RangeError("bad"))]); } catch (e) { print(e instanceof RangeError, e.message); }
for await (const n of [Promise.resolve(1), 2]) print(n);
print(await [1, 2, 3].reduce(async (sum, n) => (await sum) + n, Promise.resolve(0)));
print(await new Promise((resolve) => resolve(4)), await new Promise((_, reject) => reject("no")).catch((e) => e));
print(await new Promise(() => { throw new Error("inside"); }).catch((e) => e.message), await new Promise((resolve) => { resolve(1); resolve(2); }));
const retry = async (work, left = 2) => { try { return await work(); } catch (e) { if (!left) throw e; return retry(work, left - 1); } }; let n = 0; print(await retry(async () => { if (++n < 3) throw new Error("again"); return n; }));
const p = (async () => 1)(); print(p instanceof Promise, typeof p.then, `${p}`, p);
Promise.reject(new Error("nobody looks")); print("still runs");
// Errors, in V8's words
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; const o = {}; say(() => o.a.b); say(() => null[0]); say(() => { o.a.b = 1; }); say(() => o.f()); say(() => o.a.f());
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; const n = 1; say(() => { n = 2; }); say(() => { later; let later; }); say(() => n()); say(() => [...n]); say(() => { for (const x of n); });
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; say(() => JSON.parse("{a")); say(() => JSON.parse("")); say(() => JSON.parse("oops")); say(() => JSON.stringify(1n)); say(() => decodeURIComponent("%"));
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; say(() => new Date("x").toISOString()); say(() => "a".repeat(-1)); say(() => (1).toFixed(101)); say(() => new Array(-1)); say(() => BigInt(1.5)); say(() => 1n + 1); say(() => 1n / 0n);
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; say(() => [].reduce((a) => a)); say(() => Object.keys(null)); say(() => [1].map(3)); say(() => [1].with(5, 0)); say(() => "a".replaceAll(/a/, ""));
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; say(() => new RegExp("(")); say(() => new RegExp("a", "x")); say(() => new Intl.DateTimeFormat("en", { timeZone: "Mars/Base" })); say(() => (1).toLocaleString("en", { style: "currency" }));
const say = (f) => { try { f(); } catch (e) { print(`${e}`); } }; const frozen = Object.freeze({ a: 1 }); say(() => { frozen.a = 2; }); say(() => { frozen.b = 2; }); const none = undefined; say(() => { const { a } = none; });
const e = new Error("outer", { cause: new TypeError("inner") }); e.code = 42; print(e.message, e.cause.name, e.code, e, String(e), Object.keys(e), e instanceof TypeError);
const e = Object.assign(new Error("m"), { name: "Custom", status: 1 }); print(`${e}`, e, Error("x").message, new Error().message === "");
try { throw { code: 7 }; } catch ({ code }) { print(code); } try { throw "text"; } catch (e) { print(e?.message ?? e); }
try { email.get({ id: "missing" }); } catch (e) { print(e instanceof Error, e.message); }
// Found by the fuzzer
const steps = [1, 2].values(); const o = {}; [o[steps.next().value]] = steps; print(o); const order = []; ({ a: o[order.push("key")] = order.push("default") } = {}); print(order);
try { (() => 1).apply(null, "a"); } catch (e) { print(e.message); } print(((x) => x).apply(null, new Set([1])), ((x) => x).apply(null, { length: 1, 0: "a" }));
try { structuredClone(); } catch (e) { print(e.name); } try { new URLSearchParams([["a"]]); } catch (e) { print(e.message); } print(z.string().safeParse(0));
try { atob("a"); } catch (e) { print(e.name); } try { structuredClone(() => 1); } catch (e) { print(e.name, e instanceof Error); }
