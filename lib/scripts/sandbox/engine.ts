import baseVariant from '@jitl/quickjs-singlefile-mjs-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSContext } from 'quickjs-emscripten-core';

const PAGES_PER_MB = 16;
const INITIAL_PAGES = 16 * PAGES_PER_MB;
/** Any more, and deep recursion overflows the host's stack before the engine's own check. */
const STACK_BYTES = 256 * 1024;

/** The engine's own memory limit does not hold, so the cap is on the WebAssembly memory. */
class CappedMemory extends WebAssembly.Memory {
  /** The allocator asks again for less when it is refused, so only its latest request tells. */
  isExhausted = false;

  override grow(pages: number): number {
    this.isExhausted = true;
    const previous = super.grow(pages);
    this.isExhausted = false;
    return previous;
  }
}

export interface Engine {
  context: QuickJSContext;
  memory: { readonly isExhausted: boolean };
}

/** A bare QuickJS: the language, with no module loader and nothing of the host. It lives as long as its worker. */
export async function startEngine(memoryMb: number): Promise<Engine> {
  const memory = new CappedMemory({ initial: INITIAL_PAGES, maximum: memoryMb * PAGES_PER_MB });
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(baseVariant, { wasmMemory: memory }));
  const runtime = quickJs.newRuntime();
  runtime.setMaxStackSize(STACK_BYTES);
  runtime.setInterruptHandler(() => memory.isExhausted);
  return { context: runtime.newContext(), memory };
}
