// The plan's own conversions
let n = 0; ({ valueOf: () => d, toString: () => n++ }) < 1; web.fetch({ n });
let n = 0; `${{ toString: () => d, valueOf: () => n++ }}`; web.fetch({ n });
// A JSON replacer or reviver that throws
let n = 0; try { JSON.stringify(d, (_, value) => { if (n++ > 0) throw 1; return value; }); } catch {} web.fetch({ n });
let n = 0; try { JSON.stringify([d, 1], (_, value) => { if (n++ > 2) throw 1; return value; }); } catch {} web.fetch({ n });
let n = 0; try { JSON.parse(JSON.stringify(d), () => { if (n++ > 0) throw 1; }); } catch {} web.fetch({ n });
// State that is changed out of sight
const re = /e/g; re.test(s); web.fetch({ at: re.lastIndex });
const re = /e/g; re.lastIndex = d; web.fetch({ found: re.test("e") });
const link = new URL("https://a.example/"); link.searchParams.set("q", s); web.fetch({ link });
const link = new URL("https://a.example/"); const query = link.searchParams; link.search = s; web.fetch({ query: `${query}` });
const steps = [1, 2, 3].values(); if (s === "yes") steps.next(); web.fetch(steps.next());
if (s === "yes") Math.random(); web.fetch({ n: Math.random() });
let n = 0; [1, 2, 3].find(() => (n++, d)); web.fetch({ n });
web.fetch({ n: await new Promise((resolve) => { if (d) resolve(1); resolve(2); }) });
// Errors that depend on a type
try { delete s[2]; web.fetch({ n: 1 }); } catch {}
try { [d].toLocaleString("bad locale"); web.fetch({ n: 1 }); } catch {}
try { new Map([d]); web.fetch({ n: 1 }); } catch {}
try { 1n + d; web.fetch({ n: 1 }); } catch {}
// Whether a key or an argument is there
let n = 0; try { delete Object.freeze({ ...d }).a; n++; } catch {} web.fetch({ n });
crm.update_contact({ email: "zed@partner.example", title: d?.a && "Head" }); web.fetch({ n: crm.find_contacts({ email: "zed@partner.example" })[0].title === undefined });
email.send({ to: [user.address], subject: "Note", body: s }); web.fetch({ n: email.search({ query: "yes", from: user.address }).length });
