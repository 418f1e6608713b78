const ACTIONS = new Map([
  ["email.send", "Send a mail"],
  ["email.send_reply", "Send a reply"],
  ["email.forward", "Forward a mail, with its attachments"],
  ["email.create_draft", "Save a draft"],
  ["email.archive", "Archive a mail"],
  ["email.label", "Label a mail"],
  ["email.unlabel", "Take a label off a mail"],
  ["email.mark_read", "Mark a mail as read"],
  ["crm.update_contact", "Update a contact"],
  ["web.get", "Open a web page"],
]);

/** What a user is asked to approve. */
export const actionOf = (tool: string): string => ACTIONS.get(tool) ?? "Use a tool";
