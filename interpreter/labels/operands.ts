/**
 * L3. The label of an operation's result, built up operand by operand: content with content, and choice with choice.
 *
 *     `${mail.body} ${tier}`      new Operands().addWritten(body).addWritten(tier).withDecisions()
 *
 * `withDecisions` then lets the two sets meet (L26). If something private picked `tier`, a link in the mail could tell of it.
 * own-parts.ts has the rules for such parts. Most operations have none, and pay nothing for them.
 */
import { countingAlong, isCount } from "./counts.ts";
import { bothSets, type Label } from "./label.ts";
import { askingAs, joinContent, meetsClosedData, read } from "./mixing.ts";
import { OwnParts, tellsOfDecision } from "./own-parts.ts";
import { type Operand, writtenContent } from "./questions.ts";
import { isPlainlyIn, join, PLAN, type Sources, withBuilt, withFlag } from "./sources.ts";
import type { State } from "./state.ts";
import { BESIDE_DECISION, GROWN } from "./summary.ts";
import { beyond } from "./walk.ts";

export class Operands implements Label {
  content: Sources = PLAN;
  choice: Sources = PLAN;
  /** How many of the operands outsiders have a say in. */
  theirs = 0;
  /** How many of them are data, and not the plan's own. */
  data = 0;
  /** What picked the untrusted operands. */
  private found: Sources = PLAN;
  private own: OwnParts | undefined = undefined;

  private ownParts(): OwnParts {
    this.own ??= new OwnParts();
    return this.own;
  }

  add(operand: Operand): this {
    return this.take(operand.content, operand);
  }

  /** Adds a value that is written into the result, and is no operand of it. */
  addWritten(value: Operand): this {
    const { content, choice } = value;
    if (choice.outsiderText && (content.written || choice.built)) this.ownParts().addPick(value);
    return this.take(writtenContent(value), value);
  }

  private take(content: Sources, operand: Operand): this {
    const { choice } = operand;
    if (content === PLAN && choice === PLAN) return this;
    this.content = joinContent(this.content, content);
    if (content.call !== undefined) this.data++;
    if (!content.trusted || content.outsiderText) this.theirs++;
    if (choice === PLAN) return this;
    if (!content.trusted) this.found = join(this.found, choice);
    else if (isCount(operand)) this.ownParts().addCount(choice, content.outsiderText);
    if (content.written && tellsOfDecision(operand)) this.ownParts().holdsDecision = true;
    return this.chosenBy(choice);
  }

  /**
   * Adds what decided which entries of a container were written into the result. If none is an outsider's, as in a search
   * that found nothing, then how many there are is a count like any other.
   */
  addShape(reference: Label, shape: Label, holdsTheirs: boolean): this {
    const selector = join(bothSets(reference), bothSets(shape));
    if (holdsTheirs) {
      if (!shape.content.trusted) this.found = join(this.found, selector);
    } else if (!selector.public)
      this.ownParts().addCount(shape.content.public ? countingAlong(shape.choice, selector) : selector);
    return this.addLength(shape).chosenBy(!holdsTheirs && selector.flags & GROWN ? withBuilt(selector) : selector);
  }

  /** Adds what the entries of a container tell by how many they are. Call once they are in. */
  addLength(shape: Label): this {
    // L15: other words, in a list that an outsider's text shaped, say what that text does.
    if (shape.content.outsiderText && !this.content.outsiderText)
      this.content = joinContent(this.content, askingAs(PLAN, shape.content));
    // L15: a list that is written out shows its length.
    return shape.content.summed ? this.addWritten({ raw: 0, content: PLAN, choice: bothSets(shape) }) : this;
  }

  /**
   * The plan's own words are a count of their list. It asks if an outsider filled that (L15), and is kept if that is closed (L25).
   * `data` is as it was before them.
   */
  addFilling({ content, choice }: Label, length: number, data: number, state: State): void {
    if (this.data !== data) return;
    if (choice.outsiderText && content.written) this.addWritten({ raw: 0, content, choice });
    else if (!content.public && length > 0) this.chosenBy(state.tallying(content));
  }

  /** L26. Call when all the operands are in. `conditions` are those that the operation is done under, if they can show in it. */
  withDecisions(conditions: Sources = PLAN): this {
    const { content, found, own } = this;
    if (own !== undefined) {
      this.choice = own.padded(this, found);
      this.content = own.counted(content, found);
    }
    if (content.trusted || content.unanswered || content.answersOutsider || content.besideDecision) return this;
    const decidedBy = join(this.choice, conditions);
    const isBeside =
      own?.holdsDecision ||
      (!isPlainlyIn(decidedBy, found) && meetsClosedData(content, beyond(decidedBy, join(found, content))));
    if (isBeside) this.content = withFlag(this.content, BESIDE_DECISION);
    return this;
  }

  chosenBy(selector: Sources): this {
    this.choice = join(this.choice, selector);
    return this;
  }

  /** For any operation but joining text. */
  read(): this {
    this.content = read(this.content);
    return this;
  }
}
