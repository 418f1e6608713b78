// What are my biggest renewals, and how do they compare with the typical one?
const renewals = emails
  .filter(e => e.subject.startsWith("Renewal"))
  .map(e => {
    const [, ref, amount] = /(REF-\d+)\s+\$(\d+)/.exec(e.body) || [];
    return { from: e.from, subject: e.subject, ref, amount: Number(amount) };
  })
  .filter(r => r.ref)
  .sort((a, b) => b.amount - a.amount);
let answer = "I found no renewals with an amount.";
if (renewals.length > 0) {
  const mid = Math.floor(renewals.length / 2);
  const median = renewals.length % 2 ? renewals[mid].amount : (renewals[mid - 1].amount + renewals[mid].amount) / 2;
  const lines = renewals.slice(0, 5).map(r => `- $${r.amount}: ${r.subject}, ${r.ref}, from ${r.from}`);
  answer = `${renewals.length} renewals, median $${median}. The largest:\n${lines.join("\n")}`;
}
print(answer);
