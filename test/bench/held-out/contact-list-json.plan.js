// Build a JSON contact list of everyone in my mail, with when we were first and last in touch.
const contacts = new Map();
for (const e of emails) {
  const day = e.date.slice(0, 10);
  for (const address of new Set([e.from, ...e.to])) {
    if (address === "me@corp.example") continue;
    if (!contacts.has(address)) {
      const [name, domain] = address.split("@");
      contacts.set(address, { name, address, domain, messages: 0, firstSeen: day, lastSeen: day });
    }
    const contact = contacts.get(address);
    contact.messages++;
    if (day < contact.firstSeen) contact.firstSeen = day;
    if (day > contact.lastSeen) contact.lastSeen = day;
  }
}
print(JSON.stringify([...contacts.keys()].sort().map(address => contacts.get(address)), null, 2));
