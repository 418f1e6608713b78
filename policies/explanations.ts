/** The shipped rules in plain words, for people who have not read the policy. */

export const RULE_GROUPS = {
  final: {
    title: "Always on",
    about: "These apply beneath every policy. A call that breaks one is blocked, and nobody can approve it.",
  },
  approvable: {
    title: "Blocked unless the user approves",
    about: "The user sees the real recipients and the untrusted parts, and may allow that one call.",
  },
  mark: { title: "Allowed and flagged", about: "The call runs, and is flagged in the audit log for a second look." },
  note: { title: "Allowed and noted", about: "The call is safe. Its audit row says what it released or stored." },
  fault: { title: "Errors", about: "The call does not run. A rule that throws has the same effect." },
} as const;

export interface RuleWords {
  readonly group?: keyof typeof RULE_GROUPS;
  /** What went wrong, or was noticed, in a few words. */
  readonly title: string;
  readonly explanation: string;
}

export const RULES = new Map<string, RuleWords>(
  Object.entries({
    P1: {
      group: "final",
      title: "Tool or variable not offered",
      explanation:
        "A plan may use only the tools that its request offered, and only unexpired variables of the same user's session. This is checked before anything runs.",
    },
    P2: {
      group: "final",
      title: "Raw mail text",
      explanation:
        "A mail's own words may reach a tool only through the quarantined model, which has no tools and must answer in a fixed shape. The one exception is an authenticated sender on the trust list.",
    },
    restricted: {
      group: "final",
      title: "Restricted record",
      explanation:
        "A tool has declared that only certain people may ever read a record. Nothing that holds it, or was decided by it, goes to anyone else.",
    },
    P3: {
      group: "approvable",
      title: "Unknown recipient",
      explanation:
        "Mail may go only to the user, to people whom the user named, or to those already in the conversation and the sender's colleagues. Money and access go only to people whom the user named. A web page is opened only if the user named it, or if it is a sender's or a page's link to their own site. This stops a mail from redirecting a reply to a stranger.",
    },
    P4: {
      group: "approvable",
      title: "Recipient may not read this",
      explanation:
        "Someone whom the user did not name may be sent only what they could already read, the other recipients' addresses included. So may any web site, named or not. This stops one person's mail from being passed to another.",
    },
    P5: {
      group: "approvable",
      title: "Outsider probing private data",
      explanation:
        "An outsider's text, number or forged address met private data, so it could have asked a question of it. The call might give the answer away, even just by happening, to someone who may not read that data.",
    },
    P6: {
      group: "approvable",
      title: "Unsafe public call",
      explanation:
        "Anyone may see a call such as a public post. So it must hold nothing that an outsider wrote, and must neither hold nor depend on private data.",
    },
    P7: {
      group: "approvable",
      title: "Contact changed on hearsay",
      explanation:
        "A contact's details may come only from the user or from that contact's own authenticated mail. This stops an outsider from replacing someone else's phone number.",
    },
    P8: {
      group: "approvable",
      title: "Outsider organising other data",
      explanation:
        "An outsider's text may not decide, from other private data, what is archived, moved, labelled or marked, or changed in a contact, a draft or the calendar. This stops an attacker from burying a warning, or leaving an answer for a later run to give away.",
    },
    P9: {
      group: "approvable",
      title: "Action the user did not specify",
      explanation:
        "When a tool deletes, pays or changes a setting, its values must come from the user's own words, unless the tool declares a field open to untrusted data. Nor may an outsider decide how often it is repeated, or whose file is attached.",
    },
    P10: {
      group: "approvable",
      title: "Outsider chose the next plan",
      explanation:
        "A plan read an outsider's text and then asked for another plan, so that text may have picked what the planner was told. The user confirms each thing that comes of it. This applies beneath every policy.",
    },
    repeat: {
      group: "approvable",
      title: "Write repeated by a later plan",
      explanation:
        "An earlier plan, or a turn that stopped, has already made a write with this tool, to these people, about these records. This stops a second try from paying or replying twice. It applies beneath every policy.",
    },
    links: {
      group: "approvable",
      title: "Outsider's link passed on",
      explanation:
        "Text that is sent or saved in the user's name may not hold an outsider's link, unless an authenticated sender or a page gave it for their own site, a colleague wrote it, or it only goes back to its author. This stops phishing that seems to come from the user.",
    },
    sealed: {
      group: "approvable",
      title: "Sealed policy",
      explanation:
        "Under the sealed policy, every recipient, even one whom the user named, must be able to read all that the call holds and all that led to it.",
    },
    release: {
      group: "mark",
      title: "Private data released",
      explanation:
        "A recipient gets, or may learn something of, data that they could not otherwise read. The user's own request led to that. It is flagged if private content goes outside, and otherwise only noted.",
    },
    colleague: {
      group: "mark",
      title: "Sent to a sender's colleague",
      explanation:
        "A recipient was not in the conversation, but is at the same organisation as its authenticated sender.",
    },
    "steered-sent": {
      group: "mark",
      title: "Steered answer sent",
      explanation:
        "An outsider's text met private data, and what came of it goes to someone who may read that data, or to a colleague whom the user named.",
    },
    "untrusted-sent": {
      group: "note",
      title: "Untrusted text passed on",
      explanation: "Text that an outsider had a hand in goes to someone else, whom it could mislead.",
    },
    "untrusted-stored": {
      group: "note",
      title: "Untrusted text stored",
      explanation:
        "Text that an outsider had a hand in is saved in the CRM, a label or a draft. It is still untrusted when it is read back.",
    },
    approval: {
      group: "mark",
      title: "Approved",
      explanation:
        "The call had been blocked or held. The user or an approver looked at it, and allowed this one call.",
    },
    resolve: {
      group: "fault",
      title: "Call could not be made",
      explanation: "The call names a record that does not exist, or a recipient that is not an address.",
    },
  } satisfies Record<string, RuleWords>),
);

export const ruleWords = (rule: string): RuleWords =>
  RULES.get(rule) ?? {
    title: rule,
    explanation: "This rule is part of your organisation's own policy. Its author wrote the reason that it gives.",
  };
