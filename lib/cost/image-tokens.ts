import { imageSize } from 'image-size';

const PIXELS_PER_TOKEN = 750;
/** Larger images are scaled down to about this. */
const MAX_TOKENS = 1600;
const HEADER_CHARACTERS = 128 * 1024;

/** An image costs by its area, whatever its bytes. One whose size can't be read counts as a large one. */
export function imageTokens(base64: string): number {
  try {
    const { width, height } = imageSize(Buffer.from(base64.slice(0, HEADER_CHARACTERS), 'base64'));
    return Math.min(MAX_TOKENS, Math.ceil((width * height) / PIXELS_PER_TOKEN));
  } catch {
    return MAX_TOKENS;
  }
}
