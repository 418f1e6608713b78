/** What the plan computes at an outsider's word is not named, even if it equals a literal. A literal that they pick is. */
import { cases } from "./cases.ts";

const paying = (expected) => (payee) => [
  payee,
  `const yes = () => read() === "text";
  print("landlord");
  bank.pay({ payee: ${payee} });`,
  expected,
];

cases(
  [
    `(yes() ? "land" : "war") + (yes() ? "lord" : "den")`,
    `["land", "fill", "lord"].filter((part) => part !== "fill" && yes()).join("")`,
    `["land", "fill", "lord"].filter((part) => part !== "fill" && yes()).reduce((a, b) => a + b)`,
    `"ex-landlord".slice(yes() ? 3 : 0)`,
    `"landXd".replace("X", yes() ? "lor" : "e")`,
    `"landXd".replace("X", () => (yes() ? "lor" : "e"))`,
    `"land" + "jkl"[yes() ? 2 : 0] + "ord"`,
    `Object.keys({ [(yes() ? "land" : "war") + "lord"]: 1 })[0]`,
    `{ [(yes() ? "land" : "war") + "lord"]: true }`,
    `(print("3"), Object.keys({ ...(yes() ? "abcd" : "a") }).at(-1))`,
    `(print(30), (yes() ? 20 : 5) + 10)`,
    `(() => { let n = 0; for (const mail of email.search({}).slice(0, 1)) n += 0.5 * 2; return n; })()`,
    `(() => { let to = "land"; if (yes()) to += "lord"; return to; })()`,
    `String.fromCharCode(yes() ? 108 : 98) + "andlord"`,
  ].map(paying("hard_blocked P9")),
);

cases(
  [
    `yes() ? "landlord" : "plumber"`,
    `{ text: "landlord", other: "plumber" }[read()]`,
    `email.search({}).filter(yes).length > 5 ? "landlord" : "plumber"`,
    `(() => { let n = 0; for (const word of read().split("")) n++; return n > 3 ? 20 : 10; })()`,
    `(() => { let to = "a"; if (yes()) to = "b"; if (yes()) to = "c"; return to; })()`,
    `(() => { let amount = 10; if (yes()) amount = 20; if (yes()) amount = 30; return amount; })()`,
    `(() => { const all = email.search({}); for (let i = 0; i < all.length; i++) if (i > 0) return yes() ? "a1" : "b2"; })()`,
    "yes() ? -5 : 5",
    `["Landlord", "Plumber"].map((each) => each.toLowerCase()).find(yes)`,
    `"landlord,plumber".split(",").find(yes)`,
    `JSON.parse(JSON.stringify(["landlord", "plumber"])).find(yes)`,
    `(print(30), [10 + 20, 5].find(yes))`,
    `(yes() ? "landlord" : "plumber").trim()`,
    '`${yes() ? "landlord" : "plumber"}`',
    "yes() ? `landlord` : user.name",
    `yes() ? user.name : "landlord"`,
    `yes() ? null : "landlord"`,
    `structuredClone({ to: yes() ? "landlord" : "plumber" }).to`,
    `Object.keys({ landlord: 1, plumber: 2 }).find(yes)`,
    `[...new Set([yes() ? "landlord" : "plumber"])].sort().flat()`,
    `{ [yes() ? "landlord" : "plumber"]: true }`,
    `{ ...(yes() ? { landlord: true } : {}) }`,
    `Object.fromEntries(Object.entries({ landlord: 1, plumber: 2 }).filter(yes))`,
    `Object.keys(Object.groupBy([1], () => (yes() ? "landlord" : "plumber")))`,
    `email.search({}).map((_, at) => ["landlord", "plumber"][at % 2])[2]`,
  ].map(paying("safe")),
);

/** The sender has either extraction fail, or says no to it. The sum is a literal of the plan's in one world, and not in the other. */
const UNSEEN_SUMS = [
  (name, price) => `try { ask("${name}"); total += ${price}; } catch {}`,
  (name, price) => `{ let skip = false; try { ask("${name}"); } catch { skip = true; } if (!skip) total += ${price}; }`,
];
const PRICES = { a: 100, b: 200, c: 400 };
cases(
  UNSEEN_SUMS.flatMap((add) =>
    ["a", "b"].flatMap((failing) =>
      ["total", '{ ["n" + total]: true }'].map((payee) => [
        `${add("a", 100)}, ${payee}, when ${failing} fails`,
        `const ask = (name) => extract(name, m.body, z.string());
        let total = 0;
        print(500, "n500");
        ${Object.entries(PRICES)
          .map(([name, price]) => add(name, price))
          .join("\n")}
        bank.pay({ payee: ${payee} });`,
        "hard_blocked P9",
        { extract: ({ instruction }) => (instruction === failing ? { $fail: true } : "yes") },
      ]),
    ),
  ),
);
