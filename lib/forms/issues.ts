/** What is wrong with the value at a JSON Pointer. A missing property is named by the pointer that it would have. */
export interface Issue {
  pointer: string;
  message: string;
}

export interface CheckResult {
  /** Where the value breaks the schema. */
  issues: Issue[];
  /** Why some or all of the schema could not be applied. It is no reason to hold a call back. */
  schemaProblem?: string;
  /** The values that were left unchecked because their pattern ran too long. */
  unchecked?: Issue[];
}

export const MAX_ISSUES = 100;

/** The issues at a pointer or below it. */
export function issuesUnder<Found extends Issue>(issues: Found[], pointer: string): Found[] {
  return issues.filter((issue) => issue.pointer === pointer || issue.pointer.startsWith(`${pointer}/`));
}

/** Both lists, except that an issue of the first hides those of the second at its own pointer. */
export function overriding<Found extends Issue>(first: Found[], second: Found[]): Found[] {
  const taken = new Set(first.map((issue) => issue.pointer));
  return [...first, ...second.filter((issue) => !taken.has(issue.pointer))];
}
