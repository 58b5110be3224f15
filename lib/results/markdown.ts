import type { Element, ElementContent, Root, RootContent } from 'hast';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import remarkRehype from 'remark-rehype';
import { unified } from 'unified';
import { LoupeError } from '../errors';
import { webAddress } from './web-address';

const MAX_DEPTH = 48;

const processor = unified().use(remarkParse).use(remarkGfm).use(remarkRehype, { allowDangerousHtml: true });

function link(address: unknown, children: ElementContent[]): Element {
  const href = webAddress(String(address));
  if (!href) return { type: 'element', tagName: 'span', properties: { title: String(address) }, children };
  return {
    type: 'element',
    tagName: 'a',
    properties: { href, title: href, target: '_blank', rel: ['noreferrer'] },
    children,
  };
}

/** Raw HTML becomes its own text, an image becomes a link to it, and only web addresses stay links. */
function disarm(node: RootContent | { type: 'raw'; value: string }, depth: number): ElementContent {
  if (depth > MAX_DEPTH)
    throw new LoupeError('limit', `The Markdown is nested past the limit of ${MAX_DEPTH} levels.`);
  if (node.type !== 'element') return { type: 'text', value: 'value' in node ? node.value : '' };
  const { tagName, properties } = node;
  if (tagName === 'img')
    return link(properties.src, [{ type: 'text', value: `[image: ${properties.alt || 'not loaded'}]` }]);
  if (tagName === 'input') return { type: 'text', value: properties.checked ? '☑' : '☐' };
  const children = node.children.map((child) => disarm(child, depth + 1));
  if (tagName === 'a') return link(properties.href, children);
  return {
    type: 'element',
    tagName,
    properties: { start: properties.start, align: properties.align },
    children,
  };
}

/** A server's Markdown as a tree that is safe to draw. Some inputs take very long to parse, so it belongs in a worker. */
export function parseMarkdown(text: string): Root {
  const { children } = processor.runSync(processor.parse(text));
  return { type: 'root', children: children.map((child) => disarm(child, 0)) };
}
