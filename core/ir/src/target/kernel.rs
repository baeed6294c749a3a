//! Which functions are kernels, and what OpenCL's and IGC's metadata say of them.

use crate::metadata::{Metadata, NodeId};
use crate::{GlobalId, Module, Value};

/// What IGC's runtime passes to a kernel after the arguments of its source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Implicit {
    /// The thread's header, with the group's id and the address of the scratch space.
    R0,
    /// The global offset, and then the local size.
    PayloadHeader,
    /// What this function of OpenCL gives, for each dimension.
    Query(&'static str),
    LocalId(usize),
    /// The block that holds the program's variables of this address space.
    ProgramBase(u32),
    PrivateBase,
    /// How far into its surface a buffer starts.
    BufferOffset,
    /// A member of a struct that is passed by value.
    Member {
        param: usize,
        offset: u64,
    },
    Other,
}

const MEMBER: Implicit = Implicit::Member { param: 0, offset: 0 };

/// With the names of their parameters, in the order in which IGC 1.0 numbers them.
const IMPLICIT: [(&str, Implicit); 20] = [
    ("r", Implicit::R0),
    ("payloadHeader", Implicit::PayloadHeader),
    ("workDim", Implicit::Query("get_work_dim")),
    ("numWorkGroups", Implicit::Query("get_num_groups")),
    ("globalSize", Implicit::Query("get_global_size")),
    ("localSize", Implicit::Query("get_local_size")),
    ("enqueuedLocalSize", Implicit::Query("get_enqueued_local_size")),
    ("localIdX", Implicit::LocalId(0)),
    ("localIdY", Implicit::LocalId(1)),
    ("localIdZ", Implicit::LocalId(2)),
    ("constBase", Implicit::ProgramBase(2)),
    ("globalBase", Implicit::ProgramBase(1)),
    ("privateBase", Implicit::PrivateBase),
    ("printfBuffer", Implicit::Other),
    ("bufferOffset", Implicit::BufferOffset),
    ("const_reg_fp", MEMBER),
    ("const_reg_qword", MEMBER),
    ("const_reg_dword", MEMBER),
    ("const_reg_word", MEMBER),
    ("const_reg_byte", MEMBER),
];

impl Module {
    /// Whether IGC has written its own metadata into the module.
    pub fn is_from_igc(&self) -> bool {
        self.named_nodes("IGCMetadata").next().is_some()
    }

    /// By its calling convention, or because `!opencl.kernels` or `!igc.functions` lists it as one.
    pub fn is_kernel(&self, function: GlobalId) -> bool {
        let convention = self.global(function).as_function().and_then(|it| it.convention);
        convention.is_some_and(|name| self.names[name].ends_with(b"_kernel"))
            || self.entry_in("opencl.kernels", function).is_some()
            || self.kernel_numbers(function, "function_type") == [0]
    }

    pub fn required_local_size(&self, kernel: GlobalId) -> Option<[u32; 3]> {
        let size = |name| <[u32; 3]>::try_from(self.kernel_numbers(kernel, name)).ok();
        size("reqd_work_group_size").or(size("thread_group_size")).filter(|it| !it.contains(&0))
    }

    pub fn required_sub_group_size(&self, kernel: GlobalId) -> Option<u32> {
        let size = |name| self.kernel_numbers(kernel, name).first().copied();
        size("intel_reqd_sub_group_size").or(size("sub_group_size")).filter(|&it| it > 0)
    }

    /// What the last parameters of a kernel are. IGC describes them some passes before it adds them.
    pub fn implicit_params(&self, kernel: GlobalId) -> Vec<Implicit> {
        let described = self.kernel_property(kernel, "implicit_arg_desc");
        let described = described.filter(|_| self.is_kernel(kernel));
        let described: Vec<_> = described.into_iter().flat_map(|it| self.children(it)).collect();
        let params = &self.signature(kernel).params;
        let first = params.len().checked_sub(described.len());
        let starts_with_r0 = |&first: &usize| {
            matches!(params[first..], [r0, header, ..]
                if self.types.lanes(r0) == Some(8) && self.types.is_vector(header))
        };
        let Some(first) = first.filter(starts_with_r0) else { return Vec::new() };
        (first..).zip(described).map(|(index, node)| self.implicit(kernel, index, node)).collect()
    }

    /// How many arguments a launch gives.
    pub fn explicit_param_count(&self, function: GlobalId) -> usize {
        self.signature(function).params.len() - self.implicit_params(function).len()
    }

    /// Releases of IGC number the kinds differently, so a parameter that has a name goes by that.
    fn implicit(&self, kernel: GlobalId, index: usize, description: NodeId) -> Implicit {
        let name = self.body(kernel).and_then(|body| body.name(Value::Param(index as u32)));
        let stem = name.and_then(|name| str::from_utf8(&self.names[name]).ok());
        let row = match stem.map(|it| it.trim_end_matches(|c: char| c.is_ascii_digit())) {
            Some("globalOffset") => return Implicit::PayloadHeader,
            Some(stem) => IMPLICIT.iter().find(|row| row.0 == stem),
            None => None,
        };
        let numbered = || IMPLICIT.get(self.numbers(description).next()? as usize);
        let detail = |name| self.numbers(self.child_named(description, name)?).next();
        match row.or_else(numbered).map_or(Implicit::Other, |row| row.1) {
            MEMBER => match (detail("explicit_arg_num"), detail("struct_arg_offset")) {
                (Some(param), Some(offset)) => {
                    Implicit::Member { param: param as usize, offset: offset.into() }
                }
                _ => Implicit::Other,
            },
            kind => kind,
        }
    }

    fn kernel_numbers(&self, kernel: GlobalId, name: &str) -> Vec<u32> {
        self.kernel_property(kernel, name).into_iter().flat_map(|it| self.numbers(it)).collect()
    }

    /// Clang attaches a property to the kernel. SPIR 1.2 and IGC each have a list of them.
    fn kernel_property(&self, kernel: GlobalId, name: &str) -> Option<NodeId> {
        let of_spir = || self.child_named(self.entry_in("opencl.kernels", kernel)?, name);
        let of_igc = || {
            self.child_named(self.children(self.entry_in("igc.functions", kernel)?).next()?, name)
        };
        let attached = self.metadata.attached(&self.names, self.global(kernel).attachments, name);
        attached.or_else(of_spir).or_else(of_igc)
    }

    fn entry_in(&self, list: &str, function: GlobalId) -> Option<NodeId> {
        self.named_nodes(list).find(|&node| {
            matches!(self.metadata[node].values().next(),
                Some(Metadata::Const(first)) if self.as_global(first) == Some(function))
        })
    }

    fn named_nodes(&self, name: &str) -> impl Iterator<Item = NodeId> {
        let lists = self.metadata.named().iter();
        lists.filter(|it| &self.names[it.name] == name.as_bytes()).flat_map(|it| &it.nodes).copied()
    }

    fn child_named(&self, parent: NodeId, name: &str) -> Option<NodeId> {
        self.children(parent).find(|&node| {
            matches!(self.metadata[node].values().next(),
                Some(Metadata::String(first)) if &self.names[first] == name.as_bytes())
        })
    }

    fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.metadata[node].values().filter_map(Metadata::as_node)
    }

    fn numbers(&self, node: NodeId) -> impl Iterator<Item = u32> {
        self.metadata[node].values().filter_map(|value| match value {
            Metadata::Const(number) => self.as_int(number)?.to_u64()?.try_into().ok(),
            _ => None,
        })
    }
}
