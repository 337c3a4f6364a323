<?xml version="1.0" encoding="UTF-8"?>
<!-- Checkstyle finds this DTD in its own jar, by the public name. -->
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <module name="FileLength">
    <property name="max" value="399"/>
  </module>
  <module name="LineLength">
    <property name="max" value="100"/>
  </module>
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="RegexpSingleline">
    <property name="format" value="\s+$"/>
    <property name="message" value="The line ends in white space."/>
  </module>
  <module name="RegexpSingleline">
    <property name="format" value="\bsleep\("/>
    <property name="message" value="Wait for a condition, not for a time."/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="ConstantName"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="ImportOrder">
      <property name="option" value="top"/>
    </module>
    <module name="Indentation">
      <property name="basicOffset" value="2"/>
      <property name="caseIndent" value="2"/>
      <property name="arrayInitIndent" value="2"/>
    </module>
    <module name="MemberName"/>
    <module name="MethodLength">
      <property name="max" value="40"/>
    </module>
    <module name="MethodName"/>
    <module name="MissingJavadocType">
      <property name="scope" value="package"/>
    </module>
    <module name="ModifierOrder"/>
    <module name="NeedBraces"/>
    <module name="OneStatementPerLine"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
  </module>
</module>
