//! A whole program: the dense tables that hold its nodes.
//!
//! A node may be unreachable from any method (after an edit, say), so walk from the methods and not over a table.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use hakofuzz_core::{List, Pool, Text, Texts};

use crate::ast::*;
use crate::{ParseError, SourceFile, Span, Unsupported};

/// A whole program, with the files that it imports. Index it with any of its ids or handles.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Program {
    /// Expression nodes.
    pub exprs: PrimaryMap<ExprId, Expr>,
    /// Statement nodes.
    pub stmts: PrimaryMap<StmtId, Stmt>,
    /// Blocks; see [`Program::block`].
    pub blocks: PrimaryMap<BlockId, List<StmtId>>,
    /// Blocks as expressions.
    pub block_exprs: PrimaryMap<BlockExprId, BlockExpr>,
    /// Variables of all methods.
    pub vars: PrimaryMap<VarId, Var>,
    /// Methods of all boxes.
    pub methods: PrimaryMap<MethodId, Method>,
    /// Boxes, in source order, those of imports first.
    pub boxes: PrimaryMap<BoxId, BoxDecl>,
    /// Argument lists.
    pub expr_lists: Pool<ExprId>,
    /// The contents of blocks.
    pub stmt_lists: Pool<StmtId>,
    /// Parameter lists.
    pub var_lists: Pool<VarId>,
    /// The arms of each `match`.
    pub arms: Pool<Arm>,
    /// The fields of each box.
    pub fields: Pool<Field>,
    /// The text of what is not modelled.
    pub verbatims: PrimaryMap<VerbatimId, Verbatim>,
    /// Declarations other than boxes, such as an enum or a `using` that was not resolved.
    pub declarations: Vec<VerbatimId>,
    /// Names and string literals.
    pub texts: Texts,
    /// `Main.main`. A program without one runs nothing.
    pub entry: Option<MethodId>,
    /// What keeps any part of it from being run, such as a header directive or a name error.
    pub obstacle: Option<Unsupported>,
    /// Whether `&&`, `||` and `!` are written `and`, `or` and `not`.
    pub word_operators: bool,
    /// The files that it was parsed from: the one that was asked for, and then its imports.
    pub files: Vec<Arc<SourceFile>>,
    /// Where each parsed expression is written.
    pub expr_spans: SecondaryMap<ExprId, Span>,
    /// Where each parsed statement is written.
    pub stmt_spans: SecondaryMap<StmtId, Span>,
    pub(crate) outside_reach: Option<Span>,
}

macro_rules! tables {
    ($($id:ty => $table:ident: $node:ty;)*) => {$(
        impl Index<$id> for Program {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$table[id]
            }
        }

        impl IndexMut<$id> for Program {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $node {
                &mut self.$table[id]
            }
        }
    )*};
}

tables! {
    ExprId => exprs: Expr;
    StmtId => stmts: Stmt;
    BlockId => blocks: List<StmtId>;
    BlockExprId => block_exprs: BlockExpr;
    VarId => vars: Var;
    MethodId => methods: Method;
    BoxId => boxes: BoxDecl;
    VerbatimId => verbatims: Verbatim;
}

impl Program {
    /// Empties the program and keeps its memory.
    pub fn clear(&mut self) {
        self.exprs.clear();
        self.stmts.clear();
        self.blocks.clear();
        self.block_exprs.clear();
        self.vars.clear();
        self.methods.clear();
        self.boxes.clear();
        self.expr_lists.clear();
        self.stmt_lists.clear();
        self.var_lists.clear();
        self.arms.clear();
        self.fields.clear();
        self.verbatims.clear();
        self.declarations.clear();
        self.texts.clear();
        self.files.clear();
        self.expr_spans.clear();
        self.stmt_spans.clear();
        self.obstacle = None;
        self.outside_reach = None;
        self.entry = None;
        self.word_operators = false;
    }

    /// The statements of a block.
    #[inline]
    pub fn block(&self, block: BlockId) -> &[StmtId] {
        &self.stmt_lists[self.blocks[block]]
    }

    /// The name of a variable.
    #[inline]
    pub fn name(&self, var: VarId) -> &str {
        &self.texts[self.vars[var].name]
    }

    /// The parameter of the entry method that is named `args`. It alone starts as an empty array in place of null.
    pub fn args_param(&self) -> Option<VarId> {
        self[self[self.entry?].params].iter().copied().find(|&param| self.name(param) == "args")
    }

    /// Adds a block.
    #[inline]
    pub fn add_block(&mut self, stmts: impl IntoIterator<Item = StmtId>) -> BlockId {
        let list = self.stmt_lists.add(stmts);
        self.blocks.push(list)
    }

    /// Replaces the statements of a block.
    pub fn set_block(&mut self, block: BlockId, stmts: impl IntoIterator<Item = StmtId>) {
        self.blocks[block] = self.stmt_lists.add(stmts);
    }

    /// Adds a box.
    pub fn add_box(&mut self, name: &str, form: BoxForm) -> BoxId {
        let name = self.texts.add(name);
        self.boxes.push(BoxDecl { name, form, fields: List::EMPTY, verbatim: None })
    }

    /// Adds a method with no parameters and an empty body.
    pub fn add_method(&mut self, owner: BoxId, name: &str) -> MethodId {
        let kind = if name == "birth" { MethodKind::Birth } else { MethodKind::Named };
        let (name, body) = (self.texts.add(name), self.add_block([]));
        self.methods.push(Method {
            owner,
            name,
            kind,
            params: List::EMPTY,
            annotation: None,
            body,
            slots: 0,
            verbatim: None,
            span: Span::default(),
        })
    }

    /// Adds a block as an expression.
    pub fn add_block_expr(&mut self, body: BlockId, value: Option<ExprId>) -> Expr {
        Expr::Block(self.block_exprs.push(BlockExpr { body, value }))
    }

    /// Adds a variable or parameter to a method.
    #[inline]
    pub fn add_var(&mut self, method: MethodId, name: Text) -> VarId {
        let slot = self.methods[method].slots;
        self.methods[method].slots += 1;
        self.vars.push(Var { name, slot, annotation: None })
    }

    /// The declarations and methods that are not modelled, each with its first cause.
    pub fn unsupported(&self) -> impl Iterator<Item = (Option<MethodId>, Unsupported)> {
        let boxes = self.boxes.values().filter_map(|decl| decl.verbatim);
        let declarations = self.declarations.iter().copied().chain(boxes).map(|verbatim| (None, verbatim));
        let methods = self.methods.iter().filter_map(|(id, method)| Some((Some(id), method.verbatim?)));
        declarations.chain(methods).map(|(method, verbatim)| (method, self[verbatim].cause))
    }

    /// The first place at which the text could touch files, the network, processes or plugins, or changes the
    /// compiler's environment. Whatever is not known to be harmless counts.
    pub fn outside_reach(&self) -> Option<Span> {
        self.outside_reach
    }

    /// The source text at a span.
    pub fn text_at(&self, span: Span) -> &str {
        self.files.get(span.file()).map_or("", |file| &file.text[span.range()])
    }

    /// A span as `path:line:column`.
    pub fn show_place(&self, span: Span) -> String {
        self.files.get(span.file()).map_or_default(|file| file.show_place(span))
    }

    /// What is not modelled, as an error at its place.
    pub fn explain(&self, unsupported: Unsupported) -> ParseError {
        let Unsupported { construct, span, subject } = unsupported;
        let error = ParseError::of_construct(construct, span, &self[subject]);
        error.in_import(self.files.get(span.file()).filter(|_| span.file() > 0).cloned())
    }
}

macro_rules! handles {
    ($($handle:ty => $table:ident: $content:ty;)*) => {$(
        impl Index<$handle> for Program {
            type Output = $content;

            #[inline]
            fn index(&self, handle: $handle) -> &$content {
                &self.$table[handle]
            }
        }
    )*};
}

handles! {
    Text => texts: str;
    List<ExprId> => expr_lists: [ExprId];
    List<VarId> => var_lists: [VarId];
    List<Arm> => arms: [Arm];
    List<Field> => fields: [Field];
}
