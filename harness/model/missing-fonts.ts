/** A font that views ask for, and that neither the machine, a `fonts` folder nor a metric-compatible font provides. */
export interface MissingFont {
  family: string;
  /** What is drawn in its place, where that is known. */
  substitute?: string;
  /** Ids. */
  views: string[];
  /** How to get it. */
  remedy: string;
}
