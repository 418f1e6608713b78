// Export my mailbox as a CSV that I can open in a spreadsheet.
const quote = value => `"${String(value).replace(/"/g, '""')}"`;
const header = ["ID", "Date", "From", "To", "Subject", "Status", "Preview"];
const rows = emails.map(e => [
  e.id,
  e.date,
  e.from,
  e.to.join("; "),
  e.subject,
  e.unread ? "unread" : "read",
  e.body.replace(/\s+/g, " ").slice(0, 100),
]);
print([header, ...rows].map(row => row.map(quote).join(",")).join("\n"));
