import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { CostScreen } from '@/components/cost/cost-screen';

export const metadata: Metadata = { title: 'Cost' };

export default function Page(): ReactNode {
  return <CostScreen />;
}
