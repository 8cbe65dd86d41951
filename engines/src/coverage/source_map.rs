//! Which lines of a compiler's source its counters stand for, from the tables in the instrumented binary.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::coverage::{Counter, CounterType, ExprKind, FunctionRecordV3, RegionKind};

use super::profile::{Counters, Layout};

/// How often some code ran: a sum of counters, by their position, each times a factor.
type Sum = BTreeMap<u32, i64>;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Function {
    file: String,
    /// The line and the sum of each.
    parts: Vec<(u32, Sum)>,
    name: String,
}

/// The parts of one function that always run equally often.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Site {
    /// Its position in [`SourceMap::files`].
    pub file: usize,
    /// Its position in [`SourceMap::functions`].
    pub function: usize,
    /// The first line of the first part.
    pub line: u32,
    /// How many parts it has, which grows with its number of expressions.
    pub size: u32,
    sum: Vec<(u32, i64)>,
}

/// The sites of a compiler's own crates. Those of the libraries that it depends on are left out.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// The folder that it was built in.
    pub root: PathBuf,
    /// Its files, from that folder.
    pub files: Vec<String>,
    /// Its functions, by their whole paths.
    pub functions: Vec<String>,
    /// Its sites, in the order of files and lines.
    pub sites: Vec<Site>,
}

impl SourceMap {
    /// Reads the tables of the binary whose profiles have this layout. None if it is not that binary.
    pub(crate) fn read(binary: &Path, layout: &Layout) -> Option<Self> {
        let tables = read_object_file(binary, layout.version).ok()?;
        let name_of = |function: &FunctionRecordV3| {
            let mangled = tables.prof_names.get(&function.header.name_hash)?;
            Some(format!("{:#}", rustc_demangle::demangle(mangled)))
        };
        // The first path of a function's list is the folder in which its crate was compiled.
        let paths_of = |function: &FunctionRecordV3| tables.cov_map.get(&function.header.filenames_ref);
        let is_main = |name: String| name.split_once("::").is_some_and(|(_, rest)| rest == "main");
        let root = paths_of(tables.cov_fun.iter().find(|function| name_of(function).is_some_and(is_main))?)?.first()?;
        let own = |function: &FunctionRecordV3| {
            let paths = paths_of(function).filter(|paths| paths.first() == Some(root))?;
            let file = plain(root.join(paths.get(function.regions.first()?.file_id)?).strip_prefix(root).ok()?);
            let start = *layout.starts.get(&(function.header.name_hash, function.header.fn_hash))?;
            Some(Function { file, parts: sums_of(function, start), name: name_of(function)? })
        };
        let functions: Vec<_> = tables.cov_fun.iter().filter_map(own).collect();
        (!functions.is_empty()).then(|| Self::of(root.clone(), functions))
    }

    fn of(root: PathBuf, mut functions: Vec<Function>) -> Self {
        functions.sort();
        let mut map = Self { root, ..Self::default() };
        for Function { file, parts, name } in functions {
            if map.files.last() != Some(&file) {
                map.files.push(file);
            }
            map.functions.push(name);
            let (file, function, mut seen) = (map.files.len() - 1, map.functions.len() - 1, BTreeMap::new());
            for (line, sum) in parts.into_iter().filter(|(_, sum)| !sum.is_empty()) {
                let position = *seen.entry(sum.clone()).or_insert(map.sites.len());
                match map.sites.get_mut(position) {
                    Some(site) => site.size += 1,
                    None => map.sites.push(Site { file, function, line, size: 1, sum: sum.into_iter().collect() }),
                }
            }
        }
        map
    }

    /// The function that has a line of a file.
    pub fn function_at(&self, file: &str, line: u32) -> Option<&str> {
        let file = self.files.iter().position(|own| own == file)?;
        let before = self.sites.iter().filter(|site| site.file == file && site.line <= line);
        before.max_by_key(|site| site.line).map(|site| &*self.functions[site.function])
    }

    /// How often each site ran.
    pub fn counts(&self, counters: &Counters) -> Vec<u64> {
        let mut dense = vec![0; counters.0.last().map_or(0, |&(position, _)| position as usize + 1)];
        counters.0.iter().for_each(|&(position, count)| dense[position as usize] = count as i64);
        let count = |&(position, factor): &(u32, i64)| dense.get(position as usize).map_or(0, |count| count * factor);
        // A process that exits in the middle of a function leaves some differences below zero.
        self.sites.iter().map(|site| site.sum.iter().map(count).sum::<i64>().max(0) as u64).collect()
    }
}

/// A path as git would give it, without the `..` of a `#[path]` or an `include!`.
fn plain(path: &Path) -> String {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain.to_string_lossy().into_owned()
}

/// The line and the sum of each part of a function, whose first counter is at `start`.
fn sums_of(function: &FunctionRecordV3, start: u32) -> Vec<(u32, Sum)> {
    let mut known = vec![None; function.expressions.len()];
    let code = function.regions.iter().filter(|region| region.kind == RegionKind::Code);
    code.map(|region| (region.loc.line_start as u32, sum_of(function, region.count, start, &mut known))).collect()
}

/// Most parts have no counter of their own, but an expression over those of others.
fn sum_of(function: &FunctionRecordV3, counter: Counter, start: u32, known: &mut [Option<Sum>]) -> Sum {
    let index = counter.id as usize;
    let sign = match counter.kind {
        CounterType::Zero => return Sum::new(),
        CounterType::ProfileInstrumentation => return Sum::from([(start + index as u32, 1)]),
        CounterType::Expression(ExprKind::Add) => 1,
        CounterType::Expression(ExprKind::Subtract) => -1,
    };
    if let Some(sum) = &known[index] {
        return sum.clone();
    }
    let expression = function.expressions[index];
    let mut sum = sum_of(function, expression.lhs, start, known);
    for (position, factor) in sum_of(function, expression.rhs, start, known) {
        *sum.entry(position).or_default() += sign * factor;
    }
    sum.retain(|_, factor| *factor != 0);
    known[index].insert(sum).clone()
}
