; scripts/build-windows defines VERSION, STAGE, ICON, PYTHON_DLL and OUT.
; /S installs silently, /ARFF also opens .arff files, and /D=FOLDER, which comes last, chooses the folder.
Target amd64-unicode
Name nbgui
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 64
BrandingText "nbgui ${VERSION}"

!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\nbgui"
!define CLASSES "Software\Classes"
!define WINDOW "$INSTDIR\program\nbgui.exe"
InstallDir "$LOCALAPPDATA\Programs\nbgui"
InstallDirRegKey HKCU "${LISTED}" InstallLocation

!include MUI2.nsh
!include FileFunc.nsh
!include WinVer.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "nbgui is installed for you alone, and needs no administrator."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your data, projects and settings stay."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's libraries cannot be opened for writing.
!macro WaitUntilClosed
  ${DoWhile} ${FileExists} "$INSTDIR\program\${PYTHON_DLL}"
    ClearErrors
    FileOpen $0 "$INSTDIR\program\${PYTHON_DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "nbgui is open. Save your work and close it first." /SD IDCANCEL IDCANCEL`
      Abort "nbgui is still open, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer put there goes, since the user may keep files in the same folder.
!macro RemoveProgram
  ${If} ${FileExists} "${WINDOW}"
    RMDir /r "$INSTDIR\program"
  ${EndIf}
  Delete "$INSTDIR\bin\nbgui.exe"
  RMDir "$INSTDIR\bin"
!macroend

!macro ChangePath VERB
  ExecWait '"$INSTDIR\program\pythonw.exe" "$INSTDIR\program\user_path.py" ${VERB} "$INSTDIR\bin"'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; It appears under "Open with".
!macro Offer EXTENSION TITLE
  WriteRegStr HKCU "${CLASSES}\nbgui${EXTENSION}" "" "${TITLE}"
  WriteRegStr HKCU "${CLASSES}\nbgui${EXTENSION}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\nbgui${EXTENSION}\shell\open\command" "" '"${WINDOW}" "%1"'
  WriteRegStr HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "nbgui${EXTENSION}" ""
!macroend

; A double click opens it. Whatever did before gets it back on uninstalling.
!macro Claim EXTENSION
  ReadRegStr $0 HKCU "${CLASSES}\${EXTENSION}" ""
  ${If} $0 != "nbgui${EXTENSION}"
    WriteRegStr HKCU "${CLASSES}\nbgui${EXTENSION}" Before $0
    WriteRegStr HKCU "${CLASSES}\${EXTENSION}" "" "nbgui${EXTENSION}"
  ${EndIf}
!macroend

!macro Release EXTENSION
  ReadRegStr $0 HKCU "${CLASSES}\${EXTENSION}" ""
  ReadRegStr $1 HKCU "${CLASSES}\nbgui${EXTENSION}" Before
  ${If} $0 == "nbgui${EXTENSION}"
    DeleteRegValue HKCU "${CLASSES}\${EXTENSION}" ""
    ${IfThen} $1 != "" ${|} WriteRegStr HKCU "${CLASSES}\${EXTENSION}" "" $1 ${|}
  ${EndIf}
!macroend

!macro Withdraw EXTENSION
  !insertmacro Release ${EXTENSION}
  DeleteRegKey HKCU "${CLASSES}\nbgui${EXTENSION}"
  DeleteRegValue HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids" "nbgui${EXTENSION}"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}\OpenWithProgids"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${EXTENSION}"
!macroend

Section "nbgui"
  SectionIn RO
  !insertmacro WaitUntilClosed
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${STAGE}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\nbgui.lnk" "${WINDOW}" "" "${WINDOW}" 0 SW_SHOWNORMAL "" "Explore a table with Naive Bayes"
  !insertmacro ChangePath add
  !insertmacro Offer .nbgui "nbgui project"
  !insertmacro Claim .nbgui
  !insertmacro Offer .arff "ARFF data"
  !insertmacro Release .arff

  WriteRegStr HKCU "${LISTED}" DisplayName nbgui
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTED}" EstimatedSize $0
SectionEnd

Section /o "Open .arff files with nbgui" Arff
  !insertmacro Claim .arff
SectionEnd

Section -Refresh
  ${RefreshShellIcons}
SectionEnd

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "nbgui needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
  ; An upgrade keeps the earlier choice.
  ReadRegStr $0 HKCU "${CLASSES}\.arff" ""
  ClearErrors
  ${GetOptions} $CMDLINE /ARFF $1
  ${IfNot} ${Errors}
  ${OrIf} $0 == nbgui.arff
    SectionSetFlags ${Arff} ${SF_SELECTED}
  ${EndIf}
FunctionEnd

Section Uninstall
  !insertmacro WaitUntilClosed
  !insertmacro ChangePath remove
  !insertmacro Withdraw .nbgui
  !insertmacro Withdraw .arff
  ${RefreshShellIcons}
  Delete "$SMPROGRAMS\nbgui.lnk"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Licences.txt"
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${LISTED}"
SectionEnd
