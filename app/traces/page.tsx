import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { TracesScreen } from '@/components/traces/traces-screen';

export const metadata: Metadata = { title: 'Traces' };

export default function Page(): ReactNode {
  return <TracesScreen />;
}
