/** What the fixtures were written under. */
export const CAMEL_SECRET = "a secret for tests, which protects nothing";
export const TENANT = "11111111-1111-4111-8111-111111111111";
export const COPIED = "dora@partner.example";
export const STRANGER = "stranger@elsewhere.example";
export const TOOLS = [
  "email.search",
  "email.thread",
  "email.send",
  "email.send_reply",
  "email.forward",
  "email.create_draft",
  "email.archive",
  "email.label",
  "email.mark_read",
  "crm.find_contacts",
  "crm.update_contact",
];
