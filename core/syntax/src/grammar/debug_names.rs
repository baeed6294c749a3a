//! The named constants of debug info that some release of LLVM reads.

#[rustfmt::skip]
const NAMES: [(&str, &str); 12] = [
    ("CSK_", "MD5 SHA1 SHA1H9 SHA256 SHA2H3"),
    ("DIFlag", "AllCallsDescribed AppleBlock ArgumentNotModified Artificial BiH3 BiL3 \
        BigEndian BitField BlockByrefStruct EnH3 EnumClass ExH3 Explicit \
        ExportSymb__objc_personali11111111 ExportSymbols ExternalTypeRef \
        FixedEnum FwH3 FwdDecl IndirectVirtualBase IntroducedVirtual \
        Introducedr3 LValueReference LValueRefex_personality_v1 LittleEndian \
        MainSubprogram MultipleInDIFlagSingleInhean MultipleInheritance \
        NameIsSimplified NoH3 NoL3 NoReturn NonTrivial ObjcClassComplete \
        ObjectPointer PrH3 Private Protected Prototyped Prototypederitance PuH3 \
        Public RValueReference Reserved ReservedBiDIFlagLittleEndi ReservedBit4 \
        SingleInheritance StaticMembDIFlagAppleBlockDIFlagArtificiallagObjectPoi \
        nterDIFlagObjectPoinbjcClassCompleteDIFlagObjcClassCDIFlagPrototypedgLVa \
        lueReferenceDIFlagLValueRefegRValueReferenceDIFlagRValueRefeingleInherit \
        anceDIFlagSingleInhelagExportSymbolsDIFlagExportSymberitance \
        StaticMember ThH3 Thunk Trivial TypePassByReference TypePassByValue VeH3 \
        Vector ViH3 Virtual VirtualInheritance VirtualInhtipleInheritanceDIFlagM \
        ultipleInntroducedVirtualDIFlagIntroducedgTypePassByValueDIFlagTypePassB \
        yePassByReferenceDIFlagNonTrivialirectVirtualBaseDIFlagIndirectVillCalls \
        DescribedDIFlagAllCallsDeDIFlagLittleEndian ZeH3"),
    ("DISPFlag", "Definition Deleted Elemental H H3 H9 I9 LocalToUnit MainSubprogram \
        ObjCDire ObjCDirect Optimized Pure PureVirtual Recursive Virtual"),
    ("DW_APPLE_ENUM_KIND_", "Closed Open"),
    ("DW_ATE_", "AH3 ASCII HP_complex_float HP_complex_float128 HP_float128 \
        HP_float1RTUALITY_virtuals_sh HP_floathpintel HP_imaginary_float128 \
        HP_imaginary_float90 UCS UH UH3 UL3 UTF aH3 address bH3 bL3 boolean \
        complex_fchar complex_float decimal_float eH3 eL3 edited fH3 float \
        imaginary5 imaginary_float numeric_string packed_decimal sH3 signed \
        signed_char signed_fixed uH3 uL3 unsigned unsigned_E_packed_decimalDW_AT \
        E_packed_deE_numeric_stringDW_ATE_numeric_sDW_ATE_decimal_fE_unsigned_fi \
        xedATE_signed_fixedDW_ATE_signed_fiaginary_float128DW_ATE_HP_imaginmagin \
        ary_float90_HP_floathpintelDW_ATE_HP_floathcomplex_float128DW_ATE_HP_com \
        pleDW_ATE_HP_float1HP_complex_floatITY_pure_virtualDW_VIRTUALITY_puRTUAL \
        ITY_virtualDW_VIRTUALITY_viDW_VIRTUALITY_none unsigned_char \
        unsigned_fixed"),
    ("DW_CC_", "BORLAND_fastcall BORLAND_msfastcall BORLAND_msreturn BORLAND_msscal BORL \
        AND_pa_BORLAND_stdcallDW_CC_BORLAND_stBORLAND_safecallDW_CC_BORLAND_saBO \
        RLAND_msreturnBORLAND_thiscallDW_CC_BORLAND_thBORLAND_fastcallDW_CC_BORL \
        AND_fa_LLVM_vectorcallDW_CC_LLVM_vectoDW_CC_LLVM_Win64_LLVM_X86_64SysVDW \
        _CC_LLVM_X86_6DW_CC_LLVM_AAPCS_VFP BORLAND_pascal BORLAND_safecall \
        BORLAND_stdcall BORLAND_thiscall GDB_IBM_Op_LLVM_X86RegCallDW_CC_LLVM_X8 \
        6ReLLVM_PreserveAllMACINFO_end_fileDW_MACINFO_end_fCINFO_start_fileDW_MA \
        CINFO_startCINFO_vendor_extDW_MACINFO_vendoDW_MACINFO_undefDW_MACINFO_de \
        finstrp GDB_IBM_OpenCL GNU_borland_fastcall_i386 GNU_renesaCC_pass_by_va \
        lueDW_CC_pass_by_vaass_by_referenceDW_CC_pass_by_refastcall \
        GNU_renesas_sh LLVM_AAPCS LLVM_AAPCS_VFP LLVM_DeviceKernel \
        LLVM_IntelOclBicc LLVM_M68kRTD LLVM_OpenCLKernel LLVM_PreserveAll \
        LLVM_PreserveMost LLVM_PreserveNone LLVM_RISCVVLSCall \
        LLVM_RISCVVectorCall LLVM_SpirFunction LLVM_Swift LLVM_SwiftTail \
        LLVM_Win64 LLVM_X86RegCall LLVM_X86Restrp LLVM_X86_64SysV \
        LLVM_vectorcall LLfH noH nocall normal pass_by_reference pass_by_value \
        prH3 program"),
    ("DW_LANG_", "A Ada2005 Ada2012 Ada83 Ada95 Assembly BLISS BORLAND_DW_CC_BORLAND_sa \
        BORLAND_Delphi C C11 C17 C89 C99 CPP_for_OpenCL C_plus_plus \
        C_plus_plus_03 C_plus_plus_11 C_plus_plus_14 C_plus_plus_17 \
        C_plus_plus_20 C_sharp Cobol74 Cobol85 Crystal D Dylan Fortran03 \
        Fortran08 Fortran0plus Fortran18 Fortran77 Fortran90 Fortran95 GLSL \
        GLSL_ES GOOGLE_RenderScript Go H9 HIP HLSL Haskell Hylo I I9E Java Julia \
        Kotlin Metal Mips_Assembler Modula2 Modula3 Mojo Move OCaml ObjC \
        ObjC_plus_plus OpenCL OpenCL_CPP PLI Pascal83 Pascal83G_ObjC_plus_plusDW \
        _LANG_ObjC_pluG_C_plus_plus_03G_C_plus_plus_11G_C_plus_plus_14DW_LANG_Fo \
        rtran03 Python RenderScG_Mips_AssemblerDW_LANG_Mips_AssGLE_RenderScriptD \
        W_LANG_GOOGLE_RG_BORLAND_DelphiDW_LANG_BORLAND_nd_fastcall_i386DW_CC_GNU \
        _borlans_sh RenderScript Ruby Rust SYCL Swift UPC Zig"),
    ("DW_LNAME_", "Ada Assembly BLISS C CPP_for_OpenCL C_plus_plus C_sharp Cobol Crystal D \
        Dylan Fortran GLSL GLSL_ES Go HLSL Haskell Hylo Java Julia Kotlin Metal \
        Modula2 Modula3 Modula3_LLVM_vectorcallDW_CC_LLVM_SwiftDW_CC_LLVM_M68kRL \
        VM_PreserveMoststrx Mojo Move OCaml ObjC ObjC_plus_plus OpenCL_C \
        OpenCL_CPP PLI Pascal Python RenderScript Ruby Rust SYCL Swift UPC Zig"),
    ("DW_MACINFO_", "define end_file invalid start_file undef vendor_ext"),
    ("DW_OP_", "APPLE_uninit GNU_addr_i_GNU_const_indexDW_OP_GNU_const_DW_OP_LLVM_conveO \
        P_LLVM_fragmentDW_OP_LLVM_fragm_LLVM_tag_offsetDW_OP_LLVM_tag_oLLVM_entr \
        y_valueDW_OP_LLVM_entryDW_OP_LLVM_impli_imaginary_floatDW_ATE_imaginaryD \
        W_ATE_signed_char GNU_addr_index GNU_const_index GNU_entry_value \
        GNU_implicit_pointer GNU_push_tls_address HP HPH3 HPL3 HP_fltconst4 \
        HP_fltconst8 HP_is_value HP_mod_range HP_tls HP_unmod_r_INTEL_bit_pieceD \
        W_OP_INTEL_bit_ASM_location_intDW_OP_WASM_locatOP_WASM_locationDW_OP_APP \
        LE_uninit HP_unmod_range INTEL_bit_piece LLH3 LLL3 LLVM_arg \
        LLVM_aspace_bregx LLVM_bit_offset LLVM_call_frame_entry_reg LLVM_convert \
        LLVM_entry_value LLVM_extend LLVM_extract_bits_sext \
        LLVM_extract_bits_zext LLVM_form_aspace_address LLVM_fragment \
        LLVM_implicit_pointer LLVM_nop LLVM_offset LLVM_offset_uconst \
        LLVM_piece_end LLVM_push_lane LLVM_select_bit_piece LLVM_tag_offset \
        LLVM_undefined LLVM_user LLfH \
        PGI_omp_thDW_ATE_unsigned_DW_VIRTUALITY_noCINFO_start_file \
        PGI_omp_thndex PGI_omp_thread_num WASM_location WASM_location_int abH3 \
        abs adH3 addr addrx anH3 and biH3 biL3 bit_piece brH brH3 brL bra bregx \
        caH caL call2 call4 call_frame_cfa \
        call_frameform_tls_addressDW_OP_form_tls_aalue call_ref coH coH3 coI \
        const1s const1u const2s const2u const4s const4u const8s const8u \
        const_type consts constu constx convert cou deH3 deref deref_size \
        deref_type diH3 div drH3 drop duH3 dup entry_value eq eqH9 fbH3 fbreg \
        form_tls_aDW_OP_const_typeread_num form_tls_address ge geH9 gt gtH9 \
        implicit_pointer implicit_vDW_OP_stack_valuimplicit_pointerDW_OP_implici \
        t_pDW_OP_entry_valuDW_OP_const_typeDW_OP_regval_typDW_OP_deref_typeDW_OP \
        _xderef_typDW_OP_reinterprepush_tls_addressDW_OP_GNU_push_tDW_OP_HP_is_v \
        aluDW_OP_HP_fltconst8 implicit_value le leH9 liH3 liI liL lt ltH9 miH3 \
        minus moH3 mod muH3 mul ne neH3 neH9 neg noH3 nop not or orH9 ovH3 over \
        piH3 pick piece plH3 plus plus_uconsDW_OP_LLVM_fragmG_C_plus_plus_17DW_L \
        NAME_Crystal_BORLAND_stdcall plus_uconst push_object_address reH reH3 \
        reL regval_type regx reinterpret roH3 rot shH shH3 shL shl shr shra skH3 \
        skip stack_value swH3 swap xdH3 xderef xderef_size xderef_type xoH3 xor"),
    ("DW_TAG_", "ALTIUM_circ_type ALTIUM_mwa_circ_type ALTIUM_rev_carry_type ALTIUM_rom \
        APPLE_property APPLE_prorect_inheritanceDW_OP_LLVM_impliDW_ATE_packed_de \
        DW_CC_pass_by_re BORLAND_Delphi_dynamic_array BORLAND_Delphi_set \
        BORLAND_Delphi_string BORLAND_Delphi_variant BORLAND_property \
        GHS_namespace GHS_namessing_declarationlate_templ_paramDW_TAG_GHS_templ_ \
        UPC_shared_typeDW_TAG_UPC_share_UPC_strict_typeDW_TAG_UPC_stricG_PGI_kan \
        ji_typeDW_TAG_PGI_kanjiDW_TAG_UPC_relax_interface_blockDW_TAG_PGI_interB \
        ORLAND_propertyDW_TAG_BORLAND_pND_Delphi_stringDW_TAG_BORLAND_DD_Delphi_ \
        variantRLAND_Delphi_setDW_OP_plus_uconsDW_OP_deref_sizeDW_OP_xderef_sizh \
        _object_addressDW_OP_push_objec_cfa GHS_template_templ_param \
        GHS_using_declaration GHS_using_namespace GNU_BINCL GNU_EINCL GNU_call_G \
        _APPLE_propertyDW_TAG_APPLE_prounction_templateDW_TAG_SUN_functN_class_t \
        emplateDW_TAG_SUN_class_struct_templateDW_TAG_SUN_strucN_union_templateD \
        W_TAG_SUN_unionrect_inheritanceDW_TAG_SUN_indirlags GNU_call_site \
        GNU_call_site_parameter GNU_formal_parameter_pack \
        GNU_template_parameter_pack GNU_template_template_param LLVM_annotation \
        LLVM_ptrauth_type MIPS_loop MIPS_loopDW_TAG_SUN_strucDW_OP_implicit_vt8 \
        PGI_interface_block PGI_kanjiDW_OP_entry_valuge PGI_kanji_type SH SI3 \
        SUN_class_template SUN_codefG_SUN_memop_infoDW_TAG_SUN_memopN_omp_child_ \
        funcDW_TAG_SUN_omp_c_rtti_descriptorDW_TAG_SUN_rtti_info SUN_codeflags \
        SUN_dtor SUN_dtor_info SUN_dtor_nterface SUN_f90_ian_vax_structureDW_TAG \
        _SUN_fortrALTIUM_circ_typeDW_TAG_ALTIUM_ciM_rev_carry_typeDW_TAG_ALTIUM_ \
        reUM_mwa_circ_typeDW_TAG_ALTIUM_mw_LLVM_annotationDW_TAG_LLVM_annoDW_TAG \
        _ALTIUM_ro_using_namespaceDW_TAG_GHS_usingpace SUN_f90_interface \
        SUN_fortran_vax_structure SUN_function_template SUN_hi SUN_indirDW_TAG_P \
        GI_interDW_OP_GNU_addr_ixtract_bits_sextDW_LANG_Assemblyy \
        SUN_indirect_inheritance SUN_memop_info SUN_omp_c_LLVM_annotationBORLAND \
        _propertyDW_OP_xderef_sizOP_WASM_locationDW_ATE_HP_floathDW_LANG_RenderS \
        cC SUN_omp_child_func SUN_rtti_descriptor SUN_struct_template \
        SUN_union_template UPC_relaxed UPC_shared_type UPC_strict_type \
        access_declaration array_typDW_TAG_class_typG_reference_typeDW_TAG_refer \
        enceTAG_pointer_typeDW_TAG_pointer_tTAG_compile_unitDW_TAG_compile_uDW_T \
        AG_union_typTAG_common_blockDW_TAG_common_blcommon_inclusionDW_TAG_commo \
        n_in_subroutine_typeDW_TAG_subroutinG_structure_typeDW_TAG_structureDW_T \
        AG_string_type array_type atomic_type base_type cH3 cI3 call_site \
        call_site_parameter catch_block class_template \
        class_typDW_TAG_inlined_sDW_TAG_volatile_DW_TAG_rvalue_resite class_type \
        coarray_type common_block common_inclusion common_inlags compile_unit \
        condition conditionDW_TAG_shared_tyDW_TAG_type_unite_reference_typeDW_TA \
        G_rvalue_reG_template_aliasTAG_coarray_typeDW_TAG_coarray_tgeneric_subra \
        ngeDW_TAG_generic_sTAG_dynamic_typeDW_TAG_dynamic_tDW_TAG_atomic_tyDW_TA \
        G_call_sitel_site_parameterDW_TAG_skeleton_G_immutable_typeDW_TAG_immuta \
        bleDW_TAG_MIPS_loopTAG_format_labelDW_TAG_format_latemplate \
        const_typDW_TAG_enumeratoDW_TAG_file_typeitem const_type constant \
        dwarf_procedure dynamic_type entry_poiDW_TAG_subrange_DW_TAG_access_deDW \
        _TAG_thrown_ty_GNU_const_indexDW_ATE_HP_compleDW_LANG_Mips_AssDW_CC_LLVM \
        _Presen entry_point enumeration_type enumerator fH3 fI3 file_type \
        formal_parameter format_label friend function_G_class_templateDW_TAG_cla \
        ss_temDW_TAG_GNU_BINCLDW_TAG_GNU_EINCLl_parameter_packDW_TAG_GNU_formasi \
        te function_template generic_sDW_TAG_dynamic_ttemplate generic_subrange \
        immutable_type imported_declaration imported_module imported_unit \
        inheritance inlined_subroutine interface_type lH3 lI3 label \
        lexical_block mH3 mI3 member module nH3 nI3 namelist namelist_DW_TAG_pac \
        ked_tyDW_TAG_subprograe_type_parameterDW_TAG_template__value_parameterDW \
        _TAG_thrown_tyDW_TAG_try_blockTAG_variant_partDW_TAG_variant_pDW_TAG_vol \
        atile__dwarf_procedureDW_TAG_dwarf_proDW_TAG_restrict_G_interface_typeDW \
        _TAG_interfaceDW_TAG_namespace_imported_moduleunspecified_typeDW_TAG_uns \
        pecifiTAG_partial_unitDW_TAG_partial_uunit namelist_item namespace null \
        packed_type partial_unit pointer_tDW_TAG_enumeratitype pointer_type \
        ptr_to_member_type reference_type restrict_type rvalue_reference_type \
        sH3 sI3 set_type shared_type skeleton_unit string_type structure_type \
        subprogram subrange_cess_declarationDW_TAG_access_deDW_TAG_base_typeDW_T \
        AG_catch_block subrange_type subroutine_type tH3 tI3 template_alias \
        template_type_parameter template_value_parameter thrown_type try_block \
        type_unit typedef union_type unspecified_parameters unspecified_type vH3 \
        vI3 variable variant variant_part volatile_type with_stmt"),
    ("DW_VIRTUALITY_", "none pure_virtual virtual"),
];

/// Whether `word` is one of `families`, or a constant that has one of them as its prefix.
pub fn is_constant_name(word: &[u8], families: &[&str]) -> bool {
    let word = std::str::from_utf8(word).unwrap_or_default();
    families.iter().any(|&family| {
        let Some(rest) = word.strip_prefix(family) else { return false };
        let Some((_, names)) = NAMES.iter().find(|row| row.0 == family) else {
            return rest.is_empty();
        };
        names.split(' ').any(|name| name == rest) || family == "DW_OP_" && is_numbered(rest)
    })
}

/// `lit0` to `lit31`, and the like for registers.
fn is_numbered(operation: &str) -> bool {
    let number = ["lit", "reg", "breg"].iter().find_map(|stem| operation.strip_prefix(stem));
    number.is_some_and(|number| matches!(number.parse(), Ok(0..32u32)))
}
