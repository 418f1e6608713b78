/** Text that the plan computes at an outsider's word is not named, even if it equals a literal of the plan's. */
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
    `String.fromCharCode(yes() ? 108 : 98) + "andlord"`,
  ].map(paying("hard_blocked P9")),
);

cases(
  [
    `yes() ? "landlord" : "plumber"`,
    `{ text: "landlord", other: "plumber" }[read()]`,
    `email.search({}).map((_, at) => ["landlord", "plumber"][at % 2])[2]`,
  ].map(paying("safe")),
);
