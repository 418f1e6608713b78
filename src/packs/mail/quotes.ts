/**
 * A mail's new text, without the history that it quotes. Lines that start with `>` go, with the line that introduces
 * them, and so does all that follows a copy of an earlier mail's headers. Answers between quotations, signatures and
 * forwarded mail stay. Only the start of each line is looked at, so the time is linear.
 */

const LOOKED_AT = 300;
const QUOTED = /^ {0,3}>/;
const FORWARD_SUBJECT = /^\s*(fwd?|wg|tr|rv|enc|i|doorst|vb|pd|转发|転送)\s?[:：]/i;
const FORWARD_MARK =
  /^[-_ ]*(begin forwarded message|forwarded message|weitergeleitete nachricht|anfang der weitergeleiteten|message transféré|début du message réexpédié|mensaje reenviado|messaggio inoltrato)/i;
const ORIGINAL_MARK =
  /^-{2,} ?(original message|reply message|ursprüngliche nachricht|message d'origine|mensaje original|messaggio originale|mensagem original|oorspronkelijk bericht|исходное сообщение|原始邮件) ?-{2,}/i;
const FROM_HEADER = /^\*?(from|von|de|da|van|från|fra|od|от|发件人|差出人|보낸 사람) ?[:：]/i;
const DATE_HEADER =
  /^\*?(sent|date|gesendet|datum|envoyé|enviado|enviado el|enviada em|fecha|data|inviato|verzonden|skickat|sendt|wysłano|отправлено|дата|发送时间|送信日時|보낸 날짜) ?[:：]/i;
const SUBJECT_HEADER =
  /^\*?(subject|betreff|objet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|тема|主题|件名|제목) ?[:：]/i;
const RULE = /^[-_ ]*$/;

/** `On 2 March 2026, Bo <bo@far.example> wrote:`, in any language: it has a time or an address, and ends in a colon. */
const isAttribution = (line: string): boolean => /[:：]\s*$/.test(line) && /\d:\d\d|@|\bwrote:/.test(line);

function startsHistory(lines: readonly string[], index: number): boolean {
  const line = lines[index] as string;
  if (!FROM_HEADER.test(line)) return ORIGINAL_MARK.test(line);
  const below = lines.slice(index + 1, index + 12);
  return below.some((each) => DATE_HEADER.test(each)) && below.some((each) => SUBJECT_HEADER.test(each));
}

function dropAttribution(kept: string[]): void {
  while (kept.at(-1)?.trim() === "") kept.pop();
  const [before = "", last = ""] = [kept.at(-2), kept.at(-1)];
  if (last.length > LOOKED_AT || !isAttribution(last)) return;
  kept.pop();
  // Gmail wraps a long one.
  if (/^(On|Am|Le|El|Il|Em|Op) /.test(before) && /\d:\d\d/.test(before) && !/\d:\d\d/.test(last)) kept.pop();
}

/** Outlook marks a forward only in its subject. */
export const isForward = (subject: string): boolean => FORWARD_SUBJECT.test(subject.slice(0, LOOKED_AT));

/** A mail that is nothing but quotation is given whole. */
export function withoutQuotes(body: string): string {
  const lines = body.split("\n");
  const starts = lines.map((line) => line.slice(0, LOOKED_AT));
  const kept: string[] = [];
  let inQuotation = false;
  for (const [index, start] of starts.entries()) {
    if (FORWARD_MARK.test(start)) return [...kept, ...lines.slice(index)].join("\n");
    if (startsHistory(starts, index)) {
      while (kept.length > 0 && RULE.test(kept.at(-1) as string)) kept.pop();
      break;
    }
    // "> 5 units" in a list is no quotation, but one that is introduced or runs over lines is.
    const isQuoted: boolean =
      QUOTED.test(start) && (inQuotation || !/^ *> ?=? ?[\d$€£]/.test(start) || isAttribution(starts[index - 1] ?? ""));
    if (isQuoted && !inQuotation) dropAttribution(kept);
    if (!isQuoted) kept.push(lines[index] as string);
    inQuotation = isQuoted;
  }
  return kept.join("\n").trim() || body;
}
