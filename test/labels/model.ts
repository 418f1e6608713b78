/**
 * The label rules of docs/security.md, as a specification that runs. It shares no code with the interpreter. A set is
 * the list of all its sources, and every question about it is a loop over that list. `model.test.ts` holds the real
 * sets to it. L6, L9, L20 and L25 are about values and not about sets, so test/fuzz and test/policies check
 * those.
 *
 * The real sets keep only a summary, and so at times cannot tell which of several records a source is from. They must
 * then assume the worst. The rules that look at records therefore take a `Caution`: "exact" is the rule as written, and
 * "most" is as far as a summary may go beyond it.
 */
export type Caution = "exact" | "most";

/** Nobody is ever listed as "a stranger", so only what is public has that reader. */
export const EVERYONE = ["a", "b", "c", "a stranger"];
type People = readonly string[];

interface Author {
  address: string;
  authenticated: boolean;
}

export interface Source {
  /** The same in all that is made from it. */
  identity?: symbol;
  /** A string names a record. A symbol stands for one that has no name. A secret is in none. */
  record?: string | symbol;
  conversation?: string | symbol;
  origin: "plan" | "lookup" | "other data";
  tool?: string;
  /** The call that brought it in. A secret and a stored label are each a call of their own. */
  call?: string | symbol;
  /** It is the user's own data, which is no part of what the call found. */
  isOwnData?: boolean;
  /** It has fewer readers than its record, which has an author. */
  isClosedPart?: boolean;
  readers: People;
  restrictedTo: People;
  /** Those who may be sent it as content, if they are fewer. */
  contentRestrictedTo?: People;
  trusted: boolean;
  author?: Author;
  raw: boolean;
  extracted: boolean;
  /** Present if it is an outsider's text: who may have written it, and so may be asking. */
  askers?: People;
  /** Of such text: who may read it, and so knows as much of its record. */
  textReaders?: People;
  /** It may be a forged address. */
  unverified: boolean;
  steered: boolean;
  looselySteered: boolean;
  /** Who may learn it, as the answer to an outsider's question. */
  answerReaders: People;
}

export interface SourceSet {
  sources: readonly Source[];
  mixed?: boolean;
  looselyMixed?: boolean;
  /** Present if it poses a question that is no text's: who may learn the answer. */
  posed?: People;
  /** Of a choice: the value was computed from several picks. */
  built?: boolean;
  /** Of a shape: its length adds an outsider's count to a private one. */
  summed?: boolean;
  besideDecision?: boolean;
}

export interface Label {
  content: SourceSet;
  choice: SourceSet;
}

/** `raw` is the value itself, and is absent for a container's shape. */
export interface Operand extends Label {
  raw?: unknown;
}

// Sets of people

const includesAll = (people: People, some: People) => some.every((person) => people.includes(person));
const inAll = (lists: People[]) => EVERYONE.filter((person) => lists.every((list) => list.includes(person)));
const inAny = (lists: People[]) => EVERYONE.filter((person) => lists.some((list) => list.includes(person)));

// What can be asked of a set

/** L1. */
const readersOf = ({ sources }: SourceSet) => inAll(sources.map(({ readers }) => readers));
const untrustedIn = ({ sources }: SourceSet) => sources.filter(({ trusted }) => !trusted);
const textIn = ({ sources }: SourceSet) => sources.filter(({ askers }) => askers);
const privateIn = ({ sources }: SourceSet) => sources.filter(({ readers }) => !includesAll(readers, EVERYONE));
const hasText = (set: SourceSet) => textIn(set).length > 0;
const isWritten = ({ sources }: SourceSet) => sources.every(({ origin }) => origin === "plan");

const share = (key: "record" | "conversation" | "call", sources: Source[]) =>
  sources.every((source) => source[key] !== undefined && source[key] === sources[0][key]);

function authorOf(set: SourceSet): Author | undefined {
  const authors = untrustedIn(set).map(({ author }) => author);
  const address = authors[0]?.address;
  if (address === undefined || authors.some((author) => author?.address !== address)) return undefined;
  return { address, authenticated: authors.every((author) => author?.authenticated) };
}

/** A summary keeps one list of askers. Where neither of two lists holds the other, it may say "anyone". */
function askersOf(set: SourceSet, caution: Caution): People {
  const lists = textIn(set).map(({ askers }) => askers as People);
  const areNested = lists.every((a) => lists.every((b) => includesAll(a, b) || includesAll(b, a)));
  return caution === "most" && !areNested ? EVERYONE : inAny(lists);
}

/** Whether one of `these` and one of `those` are from different records, and pass the test. */
function someAcrossRecords(
  these: Source[],
  those: Source[],
  caution: Caution,
  test = (_a: Source, _b: Source) => true,
) {
  const differ = (a: Source, b: Source) => !share("record", caution === "exact" ? [a, b] : [...these, ...those]);
  return these.some((a) => those.some((b) => differ(a, b) && test(a, b)));
}

/** To an envelope, a closed part of its own record is as another record. */
const meetsClosedPart = (set: SourceSet, data: SourceSet) =>
  untrustedIn(set).length > 0 && !hasText(set) && data.sources.some(({ isClosedPart }) => isClosedPart);

const isQuestionOrAnswer = ({ mixed, looselyMixed, posed, sources }: SourceSet) =>
  Boolean(mixed || looselyMixed || posed) ||
  sources.some((each) => each.steered || each.looselySteered || each.answerReaders.length < EVERYONE.length);

/** Everything that the policies can ask of a set. */
export function factsOf(set: SourceSet, caution: Caution) {
  const some = (test: (source: Source) => unknown) => set.sources.some(test);
  const steered = some((source) => source.steered);
  const answerReaders = inAll(set.sources.map((source) => source.answerReaders));
  const isAnswer = steered || answerReaders.length < EVERYONE.length;
  return {
    trusted: untrustedIn(set).length === 0,
    raw: some(({ raw }) => raw),
    readers: readersOf(set),
    restrictedTo: inAll(set.sources.map(({ restrictedTo }) => restrictedTo)),
    contentRestrictedTo: inAll(
      set.sources.flatMap((each) => [each.restrictedTo, each.contentRestrictedTo ?? EVERYONE]),
    ),
    author: authorOf(set),
    tools: set.sources.flatMap(({ tool }) => tool ?? []),
    written: isWritten(set),
    lookedUp: !isWritten(set) && !some(({ origin }) => origin === "other data"),
    extracted: some(({ extracted }) => extracted),
    outsiderText: hasText(set),
    askers: askersOf(set, caution),
    unverified: some(({ unverified }) => unverified),
    built: set.built,
    summed: set.summed,
    defused: set.besideDecision || isQuestionOrAnswer(set),
    mixed: set.mixed,
    looselyMixed: set.looselyMixed || set.mixed,
    steered,
    looselySteered: steered || some(({ looselySteered }) => looselySteered),
    unanswered: set.looselyMixed || set.mixed || set.posed !== undefined,
    // A summary keeps one list for the answers that it holds and for those that it may yet give.
    steeredReaders: caution === "most" && isAnswer ? inAll([answerReaders, set.posed ?? EVERYONE]) : answerReaders,
  };
}

// Joining and reading

/** L2. */
export const PLAN: SourceSet = { sources: [] };

const changeEach = (set: SourceSet, change: (source: Source) => Partial<Source>): SourceSet => ({
  ...set,
  sources: set.sources.map((source) => ({ ...source, ...change(source) })),
});

/** L1. Sets side by side, as in a choice or a history. */
export const join = (...sets: SourceSet[]): SourceSet => ({
  sources: [...new Set(sets.flatMap(({ sources }) => sources))],
  mixed: sets.some(({ mixed }) => mixed),
  looselyMixed: sets.some(({ looselyMixed }) => looselyMixed),
  posed: sets.some(({ posed }) => posed) ? inAll(sets.map(({ posed = EVERYONE }) => posed)) : undefined,
  built: sets.some(({ built }) => built),
  summed: sets.some(({ summed }) => summed),
  besideDecision: sets.some(({ besideDecision }) => besideDecision),
});

/** L11. A part of the text's own record has fewer readers than the text. */
function asksWithinRecord(text: SourceSet, data: SourceSet, caution: Caution): boolean {
  const lists = textIn(text).map(({ textReaders }) => textReaders as People);
  const widest = lists.find((list) => lists.every((other) => includesAll(list, other))) ?? EVERYONE;
  const mayAsk = ({ textReaders }: Source) => (caution === "most" ? widest : (textReaders as People));
  return textIn(text).some((a) =>
    privateIn(data).some((b) => share("record", [a, b]) && !includesAll(b.readers, mayAsk(a))),
  );
}

/** L11. An outsider's text meets a source that is closed to one of that text's readers. */
const asksAbout = (text: SourceSet, data: SourceSet, caution: Caution) =>
  asksWithinRecord(text, data, caution) ||
  someAcrossRecords(
    textIn(text),
    privateIn(data),
    caution,
    ({ askers }, { readers }) => !includesAll(readers, caution === "exact" ? askers : askersOf(text, caution)),
  );

/** L14. It meets any other private record, unless both are of one conversation. */
const asksLoosely = (text: SourceSet, data: SourceSet, caution: Caution) =>
  someAcrossRecords(
    textIn(text),
    privateIn(data),
    caution,
    (a, b) => !share("conversation", caution === "exact" ? [a, b] : [a, ...privateIn(text), ...privateIn(data)]),
  );

const allSteered = (set: SourceSet) =>
  changeEach(set, ({ readers, answerReaders }) => ({ steered: true, answerReaders: inAll([readers, answerReaders]) }));

/** L16. A forged address meets another private record. That record's readers and the address may learn the answer. */
function askedByAddress(address: SourceSet, data: SourceSet, caution: Caution): SourceSet {
  const forgeable = address.sources.filter(({ unverified }) => unverified);
  const asking = caution === "most" && forgeable.length > 0 ? untrustedIn(address) : forgeable;
  const asksOwnRecord = forgeable.length > 0 && meetsClosedPart(address, data);
  if (!asksOwnRecord && !someAcrossRecords(asking, privateIn(data), caution)) return PLAN;
  return { ...PLAN, posed: inAny([readersOf(data), [authorOf(address)?.address]]) };
}

/** L11, L12 and L14. Content that goes into one value. Whatever is derived from something steered is steered. */
export function joinContent(a: SourceSet, b: SourceSet, caution: Caution): SourceSet {
  const both = join(a, b);
  if (a.sources.length === 0 || b.sources.length === 0) return both;
  both.mixed ||= asksAbout(a, b, caution) || asksAbout(b, a, caution);
  both.looselyMixed ||= asksLoosely(a, b, caution) || asksLoosely(b, a, caution);
  if (both.sources.some(({ steered }) => steered)) return allSteered(both);
  return both.mixed ? both : join(both, askedByAddress(a, b, caution), askedByAddress(b, a, caution));
}

const answered = (set: SourceSet): SourceSet => ({
  ...changeEach(set, ({ answerReaders }) => ({ answerReaders: inAll([answerReaders, set.posed ?? EVERYONE]) })),
  mixed: false,
  looselyMixed: false,
  posed: undefined,
});

/** The answer to an outsider's question. */
export const steer = (set: SourceSet) => answered(allSteered(set));

const steerLoosely = (set: SourceSet) =>
  set.mixed ? steer(set) : answered(changeEach(set, () => ({ looselySteered: true })));

/** L12, L14 and L16. Anything but joining text reads its operands. */
export function read(set: SourceSet): SourceSet {
  if (set.mixed || set.looselyMixed) return steerLoosely(set);
  return set.posed ? answered(set) : set;
}

/** L5. A shape is never raw. */
export const withoutRaw = (set: SourceSet) => changeEach(set, () => ({ raw: false }));

/** L4. What a test or a selector adds to the choice of what it selects. */
export const selector = ({ content, choice }: Label) => join(read(content), choice);

// Questions with no text in them

/** L15. The choice of a value that the plan computed from its own content. */
export const built = ({ content, choice }: Label): SourceSet =>
  isWritten(content) && choice.sources.length > 0 ? { ...choice, built: true } : choice;

/** What `set` holds and `known` does not. The real sets look only so far, and keep what they cannot settle. */
function beyond(set: SourceSet, known: SourceSet, caution: Caution): SourceSet {
  const isKnown = (source: Source) => known.sources.some(({ identity }) => identity === source.identity);
  return caution === "most" ? set : { sources: set.sources.filter((source) => !isKnown(source)) };
}

/** L15. The content, asking as the outsider's text in `choice` would. */
function askingAs(content: SourceSet, choice: SourceSet, caution: Caution): SourceSet {
  const asking = textIn(choice).map(
    ({ record, conversation, askers, textReaders }): Source => ({
      ...PLAIN,
      origin: "plan",
      record,
      conversation: caution === "exact" ? conversation : undefined,
      askers,
      textReaders,
    }),
  );
  return { ...content, sources: [...content.sources, ...asking] };
}

/** L15. A number with an outsider's text in its choice, or text that the plan built from several such picks. */
function isComposedByOutsider({ raw, content, choice }: Operand, caution: Caution) {
  if (raw === undefined || !hasText(choice)) return false;
  if (hasText(content)) return untrustedIn(content).length === 0;
  if (typeof raw !== "number") return isWritten(content) ? choice.built : privateIn(content).length === 0;
  const fields = privateIn(content);
  const isOfOneRecord = share("record", fields) && typeof fields[0]?.record === "string";
  // The date of someone else's mail is what it is, whoever picked that mail. Here it is cautious to find less.
  const isSomeoneElses = asksAbout(choice, content, caution === "exact" ? "most" : "exact");
  return !(untrustedIn(content).length === 0 && isOfOneRecord && isSomeoneElses);
}

/** L15. Such a value asks about the content that it meets, and about the picks behind a count or behind open data. */
function askedByNumber(asker: Operand, data: Label, caution: Caution): SourceSet {
  const composed = isComposedByOutsider(asker, caution) ? asker.choice : PLAN;
  if (asksAbout(composed, data.content, caution)) return steer(join(composed, data.content));
  if (asksLoosely(composed, data.content, caution)) return steerLoosely(join(composed, data.content));
  if (isWritten(data.content) ? !data.choice.built : privateIn(data.content).length > 0) return PLAN;
  const asking = hasText(asker.content) ? asker.content : composed;
  const counted = beyond(data.choice, join(asker.content, asker.choice), caution);
  return asksAbout(asking, counted, caution) ? steer(join(asking, data.choice)) : PLAN;
}

const questionsBetween = (a: Operand, b: Operand, caution: Caution) =>
  join(askedByNumber(a, b, caution), askedByNumber(b, a, caution));

const posing = (set: SourceSet, readers: People) =>
  includesAll(readers, EVERYONE) ? set : join(set, { ...PLAN, posed: readers });

/** L15. An outsider has a say in one length, and the other rests on something closed to them that did not pick it. */
function asksToCount({ content, choice }: Label, other: Label, caution: Caution): boolean {
  const ours = join(other.content, other.choice);
  if (hasText(ours) && readersOf(choice).length === 0) return false;
  return asksAbout(hasText(content) ? content : choice, beyond(ours, join(content, choice), caution), caution);
}

/** L15. The content of the shape of two lists that are put end to end. */
export const sum = (a: Label, b: Label, caution: Caution): SourceSet =>
  join(a.content, b.content, {
    ...PLAN,
    summed: b.choice.summed || asksToCount(a, b, caution) || asksToCount(b, a, caution),
  });

/** L15. The length of such a list poses a question, and so does what the plan counts or spells by walking it. */
export function counted({ raw, content, choice }: Operand): SourceSet {
  const isOwn = isWritten(content) && (content.summed || choice.summed);
  const counts = typeof raw === "number" ? content.summed || isOwn : isOwn && choice.built;
  return counts ? posing(content, readersOf(join(content, choice))) : content;
}

/** L26. The content of an outsider's text that is put beside something of the plan's own, which `choice` picked. */
export function beside(theirs: Label, choice: SourceSet, caution: Caution): SourceSet {
  const { content } = theirs;
  const isUntrusted = untrustedIn(content).length > 0;
  const news = beyond(choice, join(content, isUntrusted || hasText(content) ? theirs.choice : PLAN), caution);
  if (choice.built && asksAbout(content, news, caution)) return posing(content, readersOf(news));
  const all = caution === "most" ? join(news, theirs.choice) : news;
  const isBeside =
    meetsClosedPart(content, all) ||
    someAcrossRecords(untrustedIn(content), privateIn(all), caution) ||
    (isUntrusted && asksWithinRecord(content, all, caution));
  return { ...content, besideDecision: content.besideDecision || isBeside };
}

/** L3. All that the result of `a < b` rests on. */
export const comparison = (a: Operand, b: Operand, caution: Caution) =>
  join(read(joinContent(a.content, b.content, caution)), a.choice, b.choice, questionsBetween(a, b, caution));

/** L11. A key is mixed with the keys that it is looked up in, and with what picked them and did not pick the key. */
export function lookUp(key: Operand, shape: Label, caution: Caution): SourceSet {
  const isIndex = typeof key.raw === "number";
  // An index that walks a list which outsiders picked is no question of theirs.
  const unseen = beyond(join(shape.content, shape.choice), key.choice, caution);
  const walksList = isIndex && hasText(shape.choice) && privateIn(unseen).length === 0;
  const written = isComposedByOutsider(key, caution) ? askingAs(counted(key), key.choice, caution) : counted(key);
  const asking = walksList ? key.content : written;
  // A list that the plan filled at an outsider's word has a length of their making.
  const size = isIndex ? counted({ ...shape, raw: 0 }) : shape.content;
  const length = isIndex && isWritten(size) ? askingAs(size, shape.choice, caution) : size;
  const keys = joinContent(asking, length, caution);
  const isOfOtherTool = shape.choice.sources.some(
    ({ tool }) => tool && !key.choice.sources.some((each) => each.tool === tool),
  );
  const isForgeable = isOfOtherTool && includesAll(askersOf(asking, caution), EVERYONE);
  const met = join(asking, shape.choice).sources.filter(({ call }) => call);
  const areOfOneCall = share("call", met) && !met.some(({ isOwnData }) => isOwnData);
  const areOfOneSearch = hasText(shape.choice) && readersOf(key.choice).length === 0 && areOfOneCall && !isForgeable;
  const news = areOfOneSearch ? PLAN : beyond(shape.choice, join(key.content, key.choice), caution);
  const mayBeForged = includesAll(askersOf(news, caution), EVERYONE);
  const asksChoice = asksAbout(asking, news, caution) || (mayBeForged && asksLoosely(asking, news, caution));
  return join(
    asksChoice ? steer(join(keys, shape.choice)) : read(keys),
    walksList ? PLAN : questionsBetween(key, shape, caution),
    key.choice,
    shape.choice,
  );
}

// Where sources come from

const PLAIN: Source = {
  origin: "other data",
  readers: EVERYONE,
  restrictedTo: EVERYONE,
  answerReaders: EVERYONE,
  trusted: true,
  raw: false,
  extracted: false,
  unverified: false,
  steered: false,
  looselySteered: false,
};

/** L2. */
export const secret = (): SourceSet => ({
  sources: [{ ...PLAIN, identity: Symbol(), call: Symbol(), origin: "plan", readers: [] }],
});

/** One field of a record, as its tool declares it, and what the call adds. */
export interface Field {
  record: string | symbol;
  conversation?: string;
  tool: string;
  call: string;
  /** It has readers of its own, and not its record's. */
  hasOwnReaders: boolean;
  isClosedPart: boolean;
  readers: People;
  restricted: boolean;
  author?: Author;
  kind: "trusted" | "address" | "flag" | "text";
  /** The tool said nothing of records or authors, so this is its whole result. */
  undivided: boolean;
  /** A lookup by the user's own words returned it. */
  lookedUp: boolean;
  /** An outsider's words were in the call's arguments. */
  steered: boolean;
}

const placeOf = (field: Field) => ({
  record: field.record,
  conversation: field.conversation ?? field.record,
  tool: field.tool,
  call: field.call,
  isClosedPart: field.isClosedPart,
  isOwnData: field.kind === "trusted" && (field.hasOwnReaders || !field.author),
  readers: field.readers,
  restrictedTo: field.restricted ? field.readers : EVERYONE,
});

/** L13. */
function asReturned(set: SourceSet, { lookedUp, steered }: Field): SourceSet {
  const returned = changeEach(set, () => ({ origin: lookedUp ? "lookup" : "other data" }));
  return steered ? steer(returned) : returned;
}

/** L7. */
export function declared(field: Field): SourceSet {
  const { kind, readers, author } = field;
  const isForgeable = author?.authenticated === false;
  const source: Source = {
    ...PLAIN,
    identity: Symbol(),
    ...placeOf(field),
    author,
    trusted: kind === "trusted",
    raw: kind === "text",
    unverified: kind === "address" && isForgeable,
    // L11: if the sender is not authenticated, or the user is the only reader, an unknown reader is assumed.
    askers: kind !== "text" ? undefined : isForgeable || readers.length === 0 ? EVERYONE : readers,
    textReaders: readers,
  };
  // L14: a private result with no finer labels.
  const looselyMixed = field.undivided && kind === "text" && !includesAll(readers, EVERYONE);
  return asReturned({ sources: [source], looselyMixed }, field);
}

/** L7. The shape of a list of records, each with its hard limit, is restricted with them. */
export function listOf(limits: People[], tool: string): SourceSet {
  const shape = { ...PLAIN, identity: Symbol(), record: Symbol(), tool, call: Symbol(), readers: [] };
  return {
    sources: [
      { ...shape, conversation: shape.record, restrictedTo: inAny(limits), contentRestrictedTo: inAll(limits) },
    ],
  };
}

/** L8. The answer of `extract()`. */
export function variable(inputs: SourceSet, caution: Caution): SourceSet {
  const onlyEnvelopes = !hasText(inputs);
  // An address alone can take the extractor over, and what that then writes is free text.
  const asks =
    meetsClosedPart(inputs, inputs) ||
    (onlyEnvelopes && someAcrossRecords(untrustedIn(inputs), privateIn(inputs), caution));
  const readers = readersOf(inputs);
  const askers = authorOf(inputs)?.authenticated && readers.length > 0 ? readers : EVERYONE;
  const seen = changeEach(asks ? steer(inputs) : read(inputs), (source) => ({
    raw: false,
    askers: onlyEnvelopes && !source.trusted ? askers : source.askers,
    textReaders: onlyEnvelopes ? readers : source.textReaders,
  }));
  const call = inputs.sources.some((source) => source.call) ? undefined : Symbol();
  return join(seen, { sources: [{ ...PLAIN, call, extracted: true }] });
}

/** L10. What was stored comes back as a record of its own. If a tool's `field` holds it, that limits its readers. */
export function restored(set: SourceSet, field?: Field): SourceSet {
  if (set.sources.length === 0 && !field) return PLAN;
  const record = Symbol("stored");
  const store: Source = { ...PLAIN, record, conversation: record, call: record, ...(field && placeOf(field)) };
  const readers = inAll([readersOf(set), store.readers]);
  const back = changeEach(join(set, { sources: [store] }), (source) => ({
    record,
    conversation: store.conversation,
    call: store.call,
    isOwnData: store.isOwnData,
    readers,
    restrictedTo: inAll([source.restrictedTo, source.contentRestrictedTo ?? EVERYONE]),
    askers: source.askers && readers.length === 0 ? EVERYONE : source.askers,
    textReaders: readers,
    answerReaders:
      includesAll(source.answerReaders, EVERYONE) && !source.steered
        ? EVERYONE
        : inAll([source.answerReaders, store.readers]),
  }));
  back.posed &&= inAll([back.posed, store.readers]);
  return field ? asReturned(back, field) : back;
}

// Control flow

/** A run so far: the conditions of the branches that it is in, outermost first, and all that it has decided on. */
export interface Run {
  strict: boolean;
  conditions: SourceSet[];
  history: SourceSet[];
}

/** L17 and L18. */
export const context = ({ strict, conditions, history }: Run) => join(...(strict ? history : conditions));

/** L19. The choice of a value that is written to a place that was there before any branch. */
export const written = ({ strict, conditions }: Run, choice: SourceSet) =>
  strict ? join(choice, ...conditions) : choice;
