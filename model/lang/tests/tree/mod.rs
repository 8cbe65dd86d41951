//! A program's tree as text that shares nothing with the printer, so that two programs can be compared.

use hakofuzz_core::{Text, Value};
use hakofuzz_lang::{BlockId, Expr, ExprId, Method, Program, Stmt, VarId, VerbatimId, shape};

/// One line for each node, with names in place of ids. Variables go by their slot too, which shows their scopes.
pub fn outline(program: &Program) -> Vec<String> {
    let mut outline = Outline { program, lines: Vec::new() };
    program.declarations.iter().for_each(|&declaration| _ = outline.verbatim(Some(declaration)));
    for (id, decl) in program.boxes.iter() {
        outline.lines.push(format!("box {} {:?}", &program[decl.name], decl.form));
        if outline.verbatim(decl.verbatim) {
            continue;
        }
        for field in &program[decl.fields] {
            outline.lines.push(format!("field {} {:?}", &program[field.name], outline.text(field.annotation)));
        }
        let mut methods: Vec<_> = program.methods.values().filter(|method| method.owner == id).collect();
        methods.sort_by_key(|method| method.kind != hakofuzz_lang::MethodKind::Initialiser);
        methods.into_iter().for_each(|method| outline.method(method));
    }
    outline.lines
}

struct Outline<'a> {
    program: &'a Program,
    lines: Vec<String>,
}

impl Outline<'_> {
    fn text(&self, text: Option<Text>) -> Option<&str> {
        text.map(|text| &self.program[text])
    }

    fn var(&self, var: VarId) -> String {
        format!("{}#{} {:?}", self.program.name(var), self.program[var].slot, self.text(self.program[var].annotation))
    }

    fn verbatim(&mut self, verbatim: Option<VerbatimId>) -> bool {
        self.lines.extend(verbatim.map(|verbatim| self.program[self.program[verbatim].text].to_owned()));
        verbatim.is_some()
    }

    fn method(&mut self, method: &Method) {
        if !self.verbatim(method.verbatim) {
            let params: Vec<_> = self.program[method.params].iter().map(|&param| self.var(param)).collect();
            let name = &self.program[method.name];
            self.lines.push(format!("{:?} {name} {params:?} {:?}", method.kind, self.text(method.annotation)));
            self.block(method.body);
        }
    }

    fn block(&mut self, block: BlockId) {
        self.lines.push(format!("block of {}", self.program.block(block).len()));
        for &id in self.program.block(block) {
            let stmt = self.program[id];
            let detail = match stmt {
                Stmt::Local(var, _) | Stmt::Assign(var, _) => self.var(var),
                Stmt::Compound(op, var, _) => format!("{op:?} {}", self.var(var)),
                _ => String::new(),
            };
            self.lines.push(format!("{} {detail} {} {}", variant(stmt), stmt.expr().is_some(), stmt.blocks().count()));
            stmt.expr().into_iter().for_each(|expr| self.expr(expr));
            stmt.blocks().for_each(|inner| self.block(inner));
        }
    }

    fn expr(&mut self, id: ExprId) {
        let (program, expr) = (self.program, self.program[id]);
        let detail = match expr {
            Expr::Literal(Value::Str(text)) => format!("{:?}", &program[text]),
            Expr::Literal(_) | Expr::Suffixed(..) => format!("{expr:?}"),
            Expr::Var(var) | Expr::Assign(var, _) => self.var(var),
            Expr::Unary(op, _) => format!("{op:?}"),
            Expr::Binary(op, ..) | Expr::Update(op, ..) => format!("{op:?}"),
            Expr::Logic(op, ..) => format!("{op:?}"),
            Expr::Call(method, _, form) => format!("{} {form:?}", program.show_method(method)),
            Expr::Builtin(builtin, _) => format!("{builtin:?}"),
            Expr::Outside(outside, name, _) => format!("{outside:?} {}", &program[name]),
            Expr::Method(name, _) | Expr::Field(_, name) | Expr::SetField(_, name, _) => program[name].to_owned(),
            Expr::NewCore(class, _) => format!("{class:?}"),
            Expr::New(class, _) => program[program[class].name].to_owned(),
            Expr::Match(_, arms) => {
                format!(
                    "{:?}",
                    program[arms].iter().map(|arm| (arm.patterns.len(), arm.guard.is_some())).collect::<Vec<_>>()
                )
            }
            _ => String::new(),
        };
        let operands = shape::operands(program, id);
        self.lines.push(format!("{} {detail} of {}", variant(expr), operands.len()));
        if let Expr::Block(block) = expr {
            self.block(program[block].body);
        }
        operands.into_iter().for_each(|operand| self.expr(operand));
    }
}

fn variant(node: impl std::fmt::Debug) -> String {
    format!("{node:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
