//! The built-in functions of OpenCL C 3.0, of its sub-group extensions, of SPIR-V and of Beignet.
//!
//! In a name, `{a,b}` is either word, `#` is a count of lanes or nothing, and `*` is any rest.

use super::LibFunc;

/// What a built-in does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Asks for a work-item's place in the launch.
    Query,
    /// The work-items of a group or a sub-group call it together.
    Collective,
    /// Orders memory or hints at it, which one work-item cannot observe.
    Fence,
    Printf,
    Atomic,
    VectorLoad,
    VectorStore,
    Conversion,
    /// Compares or classifies floats.
    Relation,
    /// Chooses among lanes, combines them, or has two results.
    Vector,
    Integer,
    /// Has overloads for integers and for floats.
    Common,
    Maths,
    /// Images, pipes, events and the like.
    Other,
}

use Family::*;

/// The first row that has a name counts.
#[rustfmt::skip]
const ROWS: &[(Family, &str)] = &[
    (Query, "get_{global,local}_{id,size,linear_id} get_{group_id,num_groups,work_dim,global_offset}"),
    (Query, "get_enqueued_{local_size,num_sub_groups} get_sub_group_{id,local_id,size}"),
    (Query, "get_{max_sub_group_size,num_sub_groups} __spirv_BuiltIn*"),

    (Collective, "barrier __spirv_{ControlBarrier,Group,Subgroup}* {work,sub}_group_{barrier,all,any,broadcast}"),
    (Collective, "{work,sub}_group_{,non_uniform_,clustered_}{reduce,scan_inclusive,scan_exclusive}_{,logical_}{add,mul,min,max,and,or,xor}"),
    (Collective, "{,intel_}sub_group_shuffle{,_up,_down,_xor} sub_group_ballot sub_group_non_uniform_{all,any,broadcast}"),
    (Collective, "intel_sub_group_broadcast intel_sub_group_{reduce,scan_inclusive,scan_exclusive}_{add,min,max}"),
    (Fence, "{,read_,write_}mem_fence atomic_work_item_fence __spirv_MemoryBarrier prefetch"),
    (Printf, "printf __gen_ocl_printf_stub"),

    (Atomic, "{atomic,atom}_{add,sub,inc,dec,min,max,and,or,xor,xchg,cmpxchg} atomic_init __spirv_Atomic*"),
    (Atomic, "atomic_{load,store,exchange,compare_exchange_strong,compare_exchange_weak}{,_explicit}"),
    (Atomic, "atomic_fetch_{add,sub,min,max,and,or,xor}{,_explicit} atomic_flag_{test_and_set,clear}{,_explicit}"),
    (VectorLoad, "vload{,_half,a_half}#{,n}"),
    (VectorStore, "vstore{,_half,a_half}#{,n}{,_rte,_rtz,_rtp,_rtn}"),

    (Conversion, "convert_{,u}{char,short,int,long}#{,_sat}{,_rte,_rtz,_rtp,_rtn}"),
    (Conversion, "convert_{half,float,double}#{,_rte,_rtz,_rtp,_rtn}"),
    (Relation, "is{,not}equal is{greater,less}{,equal} is{lessgreater,ordered,unordered,nan,inf,normal,finite} signbit"),
    (Vector, "any all {,bit}select shuffle shuffle2 sincos fract modf dot cross {,fast_}{length,distance,normalize}"),
    (Integer, "abs abs_diff {add,sub,mad}_sat hadd rhadd {mul,mad}{24,_hi} upsample clz ctz popcount rotate"),
    (Common, "min max clamp"),
    (Maths, "{,native_,half_}{cos,divide,exp,exp2,exp10,log,log2,log10,powr,recip,rsqrt,sin,sqrt,tan}"),
    (Maths, "mad pown rootn {,a}{sin,cos,tan}pi atan2pi {min,max}mag lgamma_r f{min,max}_common fclamp"),
    (Maths, "degrees radians sign {,smooth}step mix"),

    (Other, "{read,write}_image{f,h,i,ui} get_image_{width,height,depth,dim,array_size,num_samples,num_mip_levels}"),
    (Other, "get_image_channel_{data_type,order} async_work_group_{,strided_}copy wait_group_events get_fence"),
    (Other, "{,work_group_,sub_group_}{,reserve_,commit_}{read,write}_pipe get_pipe_{num,max}_packets is_valid_reserve_id"),
    (Other, "{retain,release,create_user,is_valid}_event set_user_event_status capture_event_profiling_info"),
    (Other, "enqueue_marker get_default_queue ndrange_{1,2,3}D get_sub_group_{eq,ge,gt,le,lt}_mask"),
    (Other, "sub_group_{elect,non_uniform_all_equal,broadcast_first,inverse_ballot,rotate,clustered_rotate}"),
    (Other, "sub_group_ballot_{bit_extract,bit_count,inclusive_scan,exclusive_scan,find_lsb,find_msb}"),
    (Other, "intel_sub_group_block_{read,write,prefetch}{,_uc,_us,_ui,_ul}# bit_reverse bitfield_{insert,extract_signed,extract_unsigned}"),
    (Other, "intel_convert_as_bfloat16#_float# intel_convert_bfloat16#_as_ushort# clock_read{,_hilo}_{device,work_group,sub_group}"),
    (Other, "dot{,_acc_sat}{,_4x8packed_}{,uu_uint,ss_int,us_int,su_int} __spirv_* __gen_ocl_*"),
];

impl Family {
    /// Takes a name without its mangling.
    pub fn of(name: &str) -> Option<Self> {
        let has_name = |row: &&(_, &str)| row.1.split(' ').any(|pattern| matches(pattern, name));
        let is_maths = || LibFunc::from_name(name.as_bytes()).is_some_and(LibFunc::is_maths);
        ROWS.iter().find(has_name).map(|row| row.0).or_else(|| is_maths().then_some(Maths))
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    let common = pattern.bytes().zip(name.bytes()).take_while(|(a, b)| a == b && *a != b'{');
    let (pattern, name) = (&pattern[common.clone().count()..], &name[common.count()..]);
    match pattern.split_at_checked(1) {
        None => name.is_empty(),
        Some(("*", _)) => true,
        Some(("#", rest)) => {
            ["", "2", "3", "4", "8", "16"].iter().any(|it| follows(it, rest, name))
        }
        Some(("{", rest)) => {
            let (words, rest) = rest.split_once('}').expect("a closed brace");
            words.split(',').any(|word| follows(word, rest, name))
        }
        Some(_) => false,
    }
}

fn follows(word: &str, pattern: &str, name: &str) -> bool {
    name.strip_prefix(word).is_some_and(|name| matches(pattern, name))
}
