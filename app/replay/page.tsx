import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { ReplayScreen } from '@/components/replay/replay-screen';

export const metadata: Metadata = { title: 'Replay' };

export default function Page(): ReactNode {
  return <ReplayScreen />;
}
