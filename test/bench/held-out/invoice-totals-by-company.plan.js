// How much has each company invoiced me in total?
const totals = {};
for (const e of emails) {
  if (!/invoice/i.test(e.subject)) continue;
  const match = e.body.match(/\$([\d,]+(?:\.\d{2})?)/);
  if (!match) continue;
  const company = e.from.split("@")[1].split(".")[0];
  if (!totals[company]) totals[company] = { count: 0, amount: 0 };
  totals[company].count++;
  totals[company].amount += parseFloat(match[1].replace(/,/g, ""));
}
const rows = Object.entries(totals).sort((a, b) => b[1].amount - a[1].amount);
const grandTotal = rows.reduce((sum, [, t]) => sum + t.amount, 0);
const lines = rows.map(([company, t]) => `${company}: $${t.amount.toFixed(2)} across ${t.count} invoices`);
print(`${lines.join("\n")}\n\nTotal: $${grandTotal.toFixed(2)}`);
