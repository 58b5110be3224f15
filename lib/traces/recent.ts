/** The few pieces of work that were used last, so that a page can come back to them. */
export class Recent<Value> {
  readonly #values = new Map<string, Value>();

  constructor(private readonly size: number) {}

  use(key: unknown[], make: () => Value): Value {
    const name = JSON.stringify(key);
    const value = this.#values.get(name) ?? make();
    this.#values.delete(name);
    this.#values.set(name, value);
    for (const oldest of [...this.#values.keys()].slice(0, -this.size)) this.#values.delete(oldest);
    return value;
  }
}
