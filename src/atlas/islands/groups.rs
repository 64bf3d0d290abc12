//! Joining numbered things into groups, by union-find.

pub(crate) struct Groups {
    /// Never greater than its own index.
    parents: Vec<u32>,
}

impl Groups {
    /// Each of `count` things starts alone.
    pub(crate) fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    pub(crate) fn join(&mut self, one: u32, other: u32) {
        let one = self.root(one);
        let other = self.root(other);
        self.parents[one.max(other) as usize] = one.min(other);
    }

    /// Each thing's group, numbered in the order of their first members, and how many groups there are.
    pub(crate) fn numbered(self) -> (Vec<u32>, usize) {
        let mut numbers = self.parents;
        let mut count = 0;
        for member in 0..numbers.len() {
            let parent = numbers[member] as usize;
            if parent == member {
                numbers[member] = count as u32;
                count += 1;
            } else {
                numbers[member] = numbers[parent];
            }
        }
        (numbers, count)
    }
}
