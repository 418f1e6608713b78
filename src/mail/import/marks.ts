/** What the program that kept a message says about it: in headers of its own, in the file's name, or by its folder. */
import libmime from "libmime";

export interface Marks {
  readonly seen: boolean;
  readonly archived: boolean;
  /** Why it is not to be imported. */
  readonly unwanted?: string;
}

/** Takeout and mail programs name these in the user's language. */
const NAMES = {
  spam: "spam|junk|junk e-?mail|junk mail|bulk mail|courrier indésirable|correo no deseado|posta indesiderata|lixo eletrônico|спам|迷惑メール|垃圾邮件",
  trash:
    "trash|bin|deleted items|deleted messages|papierkorb|gelöschte elemente|corbeille|papelera|cestino|lixeira|prullenbak|kosz|корзина|ゴミ箱|已删除邮件",
  drafts:
    "drafts?|entwurf|entwürfe|brouillons?|borrador(?:es)?|bozz[ae]|rascunhos?|concept(?:en)?|wersje robocze|черновики|下書き|草稿",
  inbox:
    "inbox|posteingang|boîte de réception|recibidos|posta in arrivo|caixa de entrada|odebrane|входящие|受信トレイ|收件箱",
  archive: "archives?|archived|archiv|archiviert|archivés?|archivados?|archiviati|arquivad[ao]s?|gearchiveerd",
  unread: "unread|ungelesen|non lus?|no leídos?|da leggere|não lidas?|ongelezen|nieprzeczytane|непрочитанные|未読|未读",
  opened: "opened|geöffnet|ouverts?|abiertos?|aperti|abert[ao]s?|geopend",
  sent: "sent|gesendet|messages envoyés|enviad[ao]s|posta inviata|verzonden|wysłane|отправленные|送信済み|已发邮件",
};
type Place = keyof typeof NAMES;
const PLACES = Object.entries(NAMES).map(
  ([place, names]) => [place as Place, new RegExp(`^(?:${names})$`, "i")] as const,
);

const placeNamed = (name: string): Place | undefined => PLACES.find(([, names]) => names.test(name.normalize()))?.[0];

const SPAM = "It is spam.";
const DRAFT_OR_DELETED = "It is a draft, or was deleted.";

function whyUnwanted(places: readonly (Place | undefined)[]): string | undefined {
  if (places.includes("spam")) return SPAM;
  return places.includes("trash") || places.includes("drafts") ? DRAFT_OR_DELETED : undefined;
}

/** Of a folder, or of an mbox file. Maildir++ has `.Trash` and `.INBOX.Trash`, and Thunderbird has `Trash.sbd`. */
export function marksOfFolder(name: string): Omit<Marks, "seen"> {
  const levels = name.startsWith(".") ? name.split(".") : [name.replace(/\.(mbox|mbx|sbd)$/i, "")];
  const places = levels.map(placeNamed);
  return { archived: places.includes("archive"), unwanted: whyUnwanted(places) };
}

export function marksOfMaildirFile(path: string): Marks {
  const flags = /[:;!]2,([A-Za-z]*)$/.exec(path)?.[1] ?? "";
  return { seen: flags.includes("S"), archived: false, unwanted: /[DT]/.test(flags) ? DRAFT_OR_DELETED : undefined };
}

function marksOfGmailLabels(header: string): Marks {
  // A label of the user's own that holds a comma is in quotes.
  const labels = libmime
    .decodeWords(header)
    .replace(/"[^"]*"/g, "")
    .split(",");
  const places = labels.map((label) => placeNamed(label.trim()));
  const has = (place: Place): boolean => places.includes(place);
  // That a label is missing means something only in a language that is known here.
  const understood = places.some((place) => place !== undefined);
  return {
    seen: understood && !has("unread"),
    archived: understood && !has("inbox") && !has("sent"),
    unwanted: whyUnwanted(places),
  };
}

const SEEN = /^(?:Status: *R|X-Mozilla-Status: *\w{3}[13579bdf])/im;
const DELETED_OR_DRAFT = /^(?:X-Status: *[AF]*[DT][ADFT]*\r?$|X-Mozilla-Status: *\w{3}[89a-f]|X-Unsent: *1)/im;

export function marksInHeaders(bytes: Buffer | undefined): Marks {
  const [headers = ""] = (bytes?.toString("utf8", 0, 32 * 1024) ?? "").split(/\n\r?\n/, 1);
  const labels = /^X-Gmail-Labels:(.*(?:\r?\n[ \t].*)*)/im.exec(headers)?.[1];
  if (labels !== undefined) return marksOfGmailLabels(labels.replace(/\r?\n/g, ""));
  return {
    seen: SEEN.test(headers),
    archived: false,
    unwanted: DELETED_OR_DRAFT.test(headers) ? DRAFT_OR_DELETED : undefined,
  };
}
