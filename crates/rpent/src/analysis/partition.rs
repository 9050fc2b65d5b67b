//! Union-find.

/// Most groups are the cells of one small object, which then need no second allocation.
const USUAL_GROUP: usize = 8;

/// Sets of numbers that can be united. A set is named by its least member.
pub struct Partition(Vec<usize>);

impl Partition {
    pub fn new(len: usize) -> Self {
        Self((0..len).collect())
    }

    pub fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    /// Unites two sets, and says whether they were apart.
    pub fn unite(&mut self, a: usize, b: usize) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b)] = a.min(b);
        a != b
    }

    /// The members of each set, given all of the items in order.
    pub fn groups<T>(mut self, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
        let mut groups: Vec<Vec<T>> = Vec::new();
        let mut group_of = vec![0; self.0.len()];
        for (i, item) in items.into_iter().enumerate() {
            let first = self.find(i);
            if first == i {
                group_of[i] = groups.len();
                groups.push(Vec::with_capacity(USUAL_GROUP));
            }
            groups[group_of[first]].push(item);
        }
        groups
    }
}
