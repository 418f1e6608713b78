// Refused by the check
class Mail {} // error unsupported: Plans cannot use classes.
const o = { f() { return this; } }; // error unsupported: Plans cannot use `this`.
function* ids() {} // error unsupported: Plans cannot use generators.
const o = { get a() { return 1; } }; // error unsupported: Plans cannot use getters and setters.
import fs from "node:fs"; // error unsupported: Plans cannot use modules.
Array.prototype.slice.call([]); // error unsupported: Plans cannot use prototypes.
setTimeout(() => 1, 5); // error unsupported: Plans cannot use timers.
Symbol("a"); // error unsupported: Plans cannot use symbols.
eval("1"); // error unsupported: Plans cannot use `eval` and `Function`.
typeof process; // error unsupported: Plans cannot use host objects.
Object.defineProperty({}, "a", {}); // error unsupported: Plans cannot use `Object.defineProperty`.
function Mail() {} new Mail(); // error unsupported: Plans cannot use `new Mail`.
const mails = [];
  print(mials); // error unknown-name: `mials` is not defined. Did you mean `mails`?
email.serach({}); // error unknown-tool: Did you mean `email.search`?
["m1"].map(email.get); // error tool-as-value
email.search({ querry: "a" }); // error unknown-argument: Did you mean `query`?
email.get({}); // error missing-argument
print(email.current().subjet); // error unknown-field: Did you mean `subject`?
// Refused when it is reached, in a way that cannot be caught
Object.assign([], { toJSON: () => 1 }); // error unsupported: give a list a method
const list = [1]; list.toString = () => "x"; // error unsupported: give a list a method
try { `${{ toString: () => email.current() }}`; } catch {} // error unsupported: while a value is being converted
try { JSON.stringify(1, () => extract("a", 1, z.null())); } catch {} // error unsupported: while a value is being converted
try { const f = () => 1; f.cache = {}; } catch {} // error unsupported: a value of type Function
try { new Map().note = 1; } catch {} // error unsupported: a value of type Map
try { Math.PI = 3; } catch {} // error unsupported: a value of type Namespace
try { new Promise(() => {}); } catch {} // error unsupported: not settled at once
try { Object.create({}); } catch {} // error unsupported: takes only `null`
try { Object.assign(1); } catch {} // error unsupported: make an object of a primitive
try { Promise.race([]); } catch {} // error unsupported: not settled at once
try { z.string().refine(() => true); } catch {} // error unsupported: give a schema a function
try { z.any().parse(new Map()); } catch {} // error unsupported: a value of type Map
// Errors that nothing catches
const none = null;
  none.a; // error type-error: Cannot read properties of null
throw new RangeError("Too far"); // error range-error: Too far
throw new Error(email.current().subject); // error thrown: not shown
throw extract("Say", 1, z.string()); // error thrown: not shown
email.get({ id: "missing" }); // error tool-error
z.number().parse("a"); // error schema-error
// Another result than in JavaScript
const order = []; const f = async () => { await 1; order.push("inner"); }; f(); order.push("outer"); print(order); // prints ["inner","outer"]
print(`${JSON.parse('{"toString":1}')}`, `${Object.create(null)}`); // prints [object Object] [object Object]
print(({})["constructor"], ({})["__proto__"], typeof Object.create(null)["toString"]); // prints undefined undefined function
const o = {}; o["__proto__"] = { a: 1 }; print(o.a, o); // prints undefined {"__proto__":{"a":1}}
print((function () { return Array.isArray(arguments); })()); // prints true
const re = /a/g; re.lastIndex = "2.5"; print(re.lastIndex); // prints 2
print(new Error("a").stack); // prints Error: a
print(z.date().parse("2026-03-08").getTime()); // prints 1772928000000
print(Array.isArray(new Intl.Segmenter().segment("ab"))); // prints true
const keys = []; for (const key in new URL("https://a.example/")) keys.push(key); print(keys); // prints []
try { structuredClone(new URL("https://a.example/")); } catch { print("threw"); } // prints threw
try { [].map.call("ab", (c) => c); } catch { print("threw"); } // prints threw
try { new RegExp("(?i:a)"); } catch (error) { print(error.name); } // prints SyntaxError
// With no case here: `String.raw` is a tag only. A list of 64 or more is sorted to the same order, by other comparisons.
// Rarer errors are worded otherwise. A pattern, date or function that is given as a locale or options is read as its text or number.
// `z.date()` has no `min` or `max`, `parse` returns a copy, and a builder ignores options other than messages, `offset` and `local`.
