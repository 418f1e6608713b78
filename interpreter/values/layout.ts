/** The keys of an object, each with its position. Objects that got the same keys in the same order share one. */

export const ABSENT = -1;

/** Past these, an object is taken for a dictionary, and keeps its keys to itself. */
const MOST_KEYS = 32;
const LONGEST_KEY = 64;
const MOST_LAYOUTS = 512;

let lastId = 0;

export class Layout {
  readonly id = ++lastId;
  readonly size: number;
  /** The first layout to extend this one goes on with the same map, so it may hold more than `size`. */
  private readonly positions: Map<string, number>;
  /** How many more layouts the run may make. A literal's has none: it outlives the run, and a key may be data. */
  private readonly allowance: { left: number };
  private ownKeys: readonly string[] | undefined = undefined;
  private extensions: Map<string, Layout> | undefined = undefined;
  private latestKey: string | undefined = undefined;
  private latest: Layout | undefined = undefined;

  private constructor(positions: Map<string, number>, allowance: { left: number }) {
    this.size = positions.size;
    this.positions = positions;
    this.allowance = allowance;
  }

  static ofLiteral(positions: Map<string, number>): Layout {
    return new Layout(positions, { left: 0 });
  }

  /** Where one run's objects start. */
  static empty(): Layout {
    return new Layout(new Map(), { left: MOST_LAYOUTS });
  }

  get keys(): readonly string[] {
    this.ownKeys ??= [...this.positions.keys()].slice(0, this.size);
    return this.ownKeys;
  }

  positionOf(key: string): number {
    const position = this.positions.get(key) ?? ABSENT;
    return position < this.size ? position : ABSENT;
  }

  /** A map of the positions that the caller may change. */
  copy(): Map<string, number> {
    if (this.positions.size === this.size) return new Map(this.positions);
    return new Map(this.keys.map((key, position) => [key, position]));
  }

  /** The same with one more key, if that was also the last to be added to it. Records of one kind need no more. */
  followedBy(key: string): Layout | undefined {
    return key === this.latestKey ? this.latest : undefined;
  }

  /** The same with a key that it lacks, unless that is not worth sharing. */
  with(key: string): Layout | undefined {
    const wider = this.extensions?.get(key) ?? this.extend(key);
    if (wider !== undefined) [this.latestKey, this.latest] = [key, wider];
    return wider;
  }

  private extend(key: string): Layout | undefined {
    const { size, allowance } = this;
    if (allowance.left === 0 || size >= MOST_KEYS || key.length > LONGEST_KEY) return undefined;
    allowance.left--;
    const wider = new Layout((this.positions.size === size ? this.positions : this.copy()).set(key, size), allowance);
    this.extensions ??= new Map();
    this.extensions.set(key, wider);
    return wider;
  }
}
